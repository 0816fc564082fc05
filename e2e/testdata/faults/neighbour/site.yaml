apiVersion: v1
kind: ConfigMap
metadata:
  name: site
data:
  motd: "###ZARF_VAR_MOTD###"
