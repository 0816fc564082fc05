kind: ZarfPackageConfig
metadata:
  name: PACKAGE
variables:
  - {name: TOKEN, default: remove-canary, sensitive: true}
components:
  - name: base
    manifests:
      - {name: base, namespace: PACKAGE, files: [base.yaml]}
  - name: extra
    manifests:
      - {name: extra, namespace: PACKAGE, files: [extra.yaml]}
    actions:
      onRemove:
        after:
          - cmd: test ! -e blocked
          - cmd: echo extra >>removed
  - name: host
    actions:
      onDeploy:
        after:
          - cmd: "true"
      onRemove:
        before:
          - cmd: if rm hang; then touch hanging; sleep 600; fi
          - cmd: echo host >>removed
