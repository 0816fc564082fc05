kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components:
  - name: app
    required: true
    manifests:
      - {name: app, namespace: PKG, files: [app.yaml]}
