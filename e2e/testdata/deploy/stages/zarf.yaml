kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
components:
  - name: first
    default: true
    manifests:
      - {name: first, namespace: PACKAGE, files: [first.yaml]}
  - name: second
    manifests:
      - {name: second, namespace: PACKAGE, files: [second.yaml]}
    actions:
      onDeploy:
        onSuccess:
          - cmd: echo "the gate is shut" >&2; test -e gate
