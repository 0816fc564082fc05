apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  message: "###ZARF_VAR_MESSAGE###"
  url: "db://app:###ZARF_VAR_PASSWORD###@db"
---
apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  password: "###ZARF_VAR_PASSWORD###"
  token: packaged-token
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: constant
