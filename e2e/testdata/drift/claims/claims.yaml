apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: PKG}
provisioner: example.test/none
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: PKG}
spec:
  storageClassName: PKG
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  hostPath: {path: /unused}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: PKG
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: "###ZARF_VAR_CLAIM###"}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 0
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers: [{name: db, image: "registry.test/unused:1"}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: "###ZARF_VAR_TEMPLATE###"}}
