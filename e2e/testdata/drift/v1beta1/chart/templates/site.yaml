apiVersion: v1
kind: ConfigMap
metadata:
  name: site
data:
  values: {{ toJson .Values | quote }}
