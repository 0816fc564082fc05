kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: PASSWORD, sensitive: true}
  - {name: MESSAGE, default: hello}
components:
  - name: app
    required: true
    manifests:
      - {name: app, namespace: PKG, files: [kept.yaml, first.yaml]}
