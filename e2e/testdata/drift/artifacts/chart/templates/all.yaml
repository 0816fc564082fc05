apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  message: "###ZARF_VAR_MESSAGE###"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hook
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
