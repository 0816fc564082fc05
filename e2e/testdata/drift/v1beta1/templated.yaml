apiVersion: v1
kind: ConfigMap
metadata:
  name: templated
data:
  name: "{{ .Values.app.name }}"
