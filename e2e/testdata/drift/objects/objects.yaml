apiVersion: v1
kind: Namespace
metadata:
  name: PKG-spare
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  message: "###ZARF_VAR_MESSAGE###"
  level: info
---
apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  password: packaged-password
---
apiVersion: v1
kind: Service
metadata:
  name: web
  labels: {zarf.dev/connect-name: PKG}
  annotations: {zarf.dev/connect-description: The shop, zarf.dev/connect-url: /shop}
spec:
  ports: [{port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: registry.test/unused:1
          resources:
            limits: {cpu: 0.5}
---
apiVersion: PKG.example.test/v1
kind: Widget
metadata:
  name: main
spec:
  size: 1
