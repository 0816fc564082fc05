apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  limits: {{ toJson .Values.resources.limits | quote }}
  ratio: {{ .Values.ratio | quote }}
  {{- range $name, $value := .Values.login }}
  login-{{ len $name }}: {{ $value | b64enc | trunc 12 | quote }}
  {{- end }}
