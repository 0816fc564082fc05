# A run stops at the action of a stage while the file hold-<stage> exists, and in Helm while REPLICAS is 1.
kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
variables:
  - {name: REPLICAS, default: "0"}
components:
  - name: earlier
    manifests:
      - {name: earlier, namespace: PACKAGE, files: [earlier.yaml]}
  - name: gated
    manifests:
      - {name: gated, namespace: PACKAGE, files: [gated.yaml]}
    actions:
      onDeploy: &gates
        before:
          - cmd: sh gate before
        onSuccess:
          - cmd: sh gate last
      onRemove: *gates
