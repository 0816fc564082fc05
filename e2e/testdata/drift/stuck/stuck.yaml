apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  storageClassName: gold
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Mi}
---
apiVersion: v1
kind: Pod
metadata:
  name: homeless
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: example.test/role, operator: In, values: [infra]}]
  containers: [{name: app, image: "registry.test/apps/stuck:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: imageless
spec:
  containers: [{name: app, image: "registry.test/apps/not-packaged:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: crashing
spec:
  containers: [{name: app, image: "registry.test/apps/stuck:1", command: [sh, -c, exit 7]}]
