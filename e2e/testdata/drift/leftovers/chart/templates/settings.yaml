apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  level: info
  message: "###ZARF_VAR_MESSAGE###"
