apiVersion: v1
kind: ConfigMap
metadata: {name: site}
data:
  {{- range $name, $value := .Values }}
  {{ $name }}: {{ toJson $value | quote }}
  {{- end }}
