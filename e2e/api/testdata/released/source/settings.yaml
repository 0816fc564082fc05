apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  message: "###ZARF_VAR_MESSAGE### from ###ZARF_CONST_REGION###"
  state: "###ZARF_REGISTRY### ###ZARF_STORAGE_CLASS###"
---
apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  password: "###ZARF_VAR_PASSWORD###"
  registry: "###ZARF_REGISTRY_AUTH_PULL###"
