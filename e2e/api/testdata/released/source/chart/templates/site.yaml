apiVersion: v1
kind: ConfigMap
metadata:
  name: site
data:
  site: {{ toJson .Values.site | quote }}
  salt: {{ randAlphaNum 8 | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: migration
  annotations:
    helm.sh/hook: post-install,post-upgrade
data:
  revision: {{ .Release.Revision | quote }}
