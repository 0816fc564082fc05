kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components:
  - name: app
    required: true
    images: [registry.test/apps/others:1]
    manifests:
      - {name: app, namespace: PKG, files: [app.yaml], noWait: true}
