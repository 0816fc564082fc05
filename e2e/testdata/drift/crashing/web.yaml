apiVersion: v1
kind: Secret
metadata:
  name: login
stringData: {phrase: known-only-to-the-chart}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, zarf.dev/agent: ignore}}
    spec:
      containers:
        - name: app
          image: registry.test/pause:1
          command: [sh, -c, "###ZARF_VAR_SCRIPT###"]
          envFrom: [{secretRef: {name: login}}]
          readinessProbe: {exec: {command: [sleep, "0.5"]}, periodSeconds: 1, timeoutSeconds: 20}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  backoffLimit: 0
  template:
    metadata: {labels: {zarf.dev/agent: ignore}}
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: "registry.test/pause:1", command: [sh, -c, "###ZARF_VAR_MIGRATION###"]}]
