apiVersion: v1
kind: ConfigMap
metadata:
  name: made
data:
  made: "###ZARF_VAR_MADE###"
---
apiVersion: v1
kind: Service
metadata:
  name: made
  labels: {zarf.dev/connect-name: made}
  annotations:
    zarf.dev/connect-description: "{{ lookup('pipe', 'touch evaluated') }} $(touch evaluated)"
spec:
  clusterIP: None
