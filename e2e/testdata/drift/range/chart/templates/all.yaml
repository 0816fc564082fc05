apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: |
    {{- toYaml .Values.from | nindent 4 }}
  late: "###ZARF_VAR_MESSAGE###"
  lookup: {{ (lookup "v1" "Namespace" "" "kube-system").metadata.uid }}
  cluster: {{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.APIVersions.Has "apps/v1/Deployment" }}
  {{- if .Values.from.values.history }}
  history: {{ .Release.Revision }} {{ .Release.IsUpgrade }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hook
  annotations: {helm.sh/hook: "pre-install,post-upgrade"}
data:
  message: "###ZARF_VAR_MESSAGE###"
