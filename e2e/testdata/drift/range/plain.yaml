# A document with nothing in it.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: plain
data:
  message: "###ZARF_VAR_MESSAGE### from ###ZARF_CONST_REGION###, ###ZARF_VAR_UNDECLARED###"
  state: "###ZARF_REGISTRY### ###ZARF_STORAGE_CLASS### ###ZARF_GIT_PULL### ###ZARF_REGISTRY_PROXY###"
  braces: "{{ not a template }}"
  notes: |
    ###ZARF_VAR_NOTES###
---
apiVersion: v1
kind: Secret
metadata:
  name: plain
stringData:
  pull: "###ZARF_REGISTRY_AUTH_PULL###"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: plain
spec:
  replicas: 0
  selector:
    matchLabels: {app: plain}
  template:
    metadata:
      labels: {app: plain}
    spec:
      containers: [{name: plain, image: "registry.test/unused:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: plain
spec:
  schedule: "@yearly"
  suspend: true
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: plain, image: "registry.test/unused:1"}]
