apiVersion: apps/v1
kind: Deployment
metadata:
  name: gated
spec:
  replicas: ###ZARF_VAR_REPLICAS###
  selector:
    matchLabels: {app: gated}
  template:
    metadata:
      labels: {app: gated, zarf.dev/agent: ignore}
    spec:
      nodeSelector: {never: ready}
      containers:
        - {name: app, image: never.test/pulled:1}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: PACKAGE
spec:
  storageClassName: PACKAGE
  capacity: {storage: 1Mi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /var/lib/PACKAGE}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: PACKAGE
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Mi}
