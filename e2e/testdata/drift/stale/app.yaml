apiVersion: v1
kind: Namespace
metadata: {name: PKG, labels: {tier: trial}, annotations: {owner: first team}}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {user: admin, token: withdrawn}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: seed, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
data: {rows: "1"}
