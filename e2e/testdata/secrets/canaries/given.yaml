apiVersion: v1
kind: ConfigMap
metadata:
  name: given
data:
  plain: "###ZARF_VAR_PLAIN###"
  hush: "###ZARF_VAR_HUSH###"
  url: "postgres://shop:{{ .Values.db.password }}@db"
  registry: "###ZARF_REGISTRY_AUTH_PULL###"
  key: |
    ###ZARF_VAR_KEYFILE###
