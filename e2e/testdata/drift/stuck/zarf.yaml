kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components:
  - name: stuck
    required: true
    images: [registry.test/apps/stuck:1]
    manifests:
      - {name: stuck, namespace: PKG, files: [stuck.yaml], noWait: true}
