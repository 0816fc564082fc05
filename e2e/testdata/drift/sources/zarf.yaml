kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: TAG, default: v1}
components:
  - name: sources
    required: true
    manifests:
      - {name: sources, namespace: PKG, files: [sources.yaml], noWait: true, serverSideApply: auto}
