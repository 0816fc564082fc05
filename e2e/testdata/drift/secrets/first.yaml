apiVersion: v1
kind: ConfigMap
metadata:
  name: first
data:
  legacy: "###ZARF_VAR_PASSWORD###"
