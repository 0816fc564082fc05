kind: ZarfPackageConfig
metadata: {name: PKG-web, version: 2.0.0}
components:
  - name: web
    required: true
    charts:
      - {name: site, version: 1.0.0, namespace: PKG, localPath: chart, valuesFiles: [values.yaml]}
