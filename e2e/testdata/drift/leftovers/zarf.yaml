kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: MESSAGE, default: hello}
components:
  - name: extra
    default: true
    charts: [{name: extra, version: 1.0.0, namespace: PKG, localPath: chart}]
  - name: main
    required: true
    charts:
      - {name: kept, version: 1.0.0, namespace: PKG, localPath: chart}
      - {name: dropped, version: 1.0.0, namespace: PKG, localPath: chart}
