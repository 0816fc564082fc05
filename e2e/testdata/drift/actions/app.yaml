apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  level: info
  token: "###ZARF_VAR_TOKEN###"
