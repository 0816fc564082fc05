apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {note: "###ZARF_VAR_NOTE###"}
spec:
  terminationGracePeriodSeconds: 0
  imagePullSecrets: [{name: upstream}]
  initContainers:
    - {name: prepare, image: "registry.test/apps/pod:1", command: [sh, -c, exit]}
  containers:
    - {name: web, image: "registry.test/apps/pod:###ZARF_VAR_TAG###"}
