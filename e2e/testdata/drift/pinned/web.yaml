apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {example.test/role: none}
      containers: [{name: web, image: "###ZARF_REGISTRY###/PKG/web:1"}]
