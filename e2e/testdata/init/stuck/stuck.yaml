# On a cluster with no StorageClass, each of these is stuck for a reason of its own.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: choosy
spec:
  selector:
    matchLabels: {app: choosy}
  template:
    metadata:
      labels: {app: choosy}
    spec:
      nodeSelector: {disk: fast}
      containers:
        - {name: main, image: "registry.test/pause:1"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: imageless
spec:
  selector:
    matchLabels: {app: imageless}
  template:
    metadata:
      labels: {app: imageless}
    spec:
      containers:
        - {name: main, image: "127.0.0.1:1/absent:1"}
