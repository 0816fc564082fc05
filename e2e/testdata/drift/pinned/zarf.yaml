kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components:
  - name: web
    required: true
    images: [registry.test/PKG/web:1]
    manifests:
      - {name: web, namespace: PKG, files: [web.yaml], noWait: true}
