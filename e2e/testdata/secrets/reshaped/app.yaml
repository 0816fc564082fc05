apiVersion: v1
kind: ConfigMap
metadata:
  name: app
  labels:
    motto: ###ZARF_VAR_MOTTO###
data:
  level: ###ZARF_VAR_LEVEL###
  reference: {{ .Values.db.existingSecret }}
  number: "{{ .Values.db.password | float64 }}"
  address: {{ .Values.db.dsn | upper }}
  client: {{ .Values.oidc.clientSecret | lower }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hook
  annotations: {helm.sh/hook: "post-install,post-upgrade"}
data:
  motto: ###ZARF_VAR_MOTTO###
