apiVersion: v1
kind: ConfigMap
metadata:
  name: base
data:
  plain: readable
  token: "###ZARF_VAR_TOKEN###"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kept
  annotations:
    helm.sh/resource-policy: keep
