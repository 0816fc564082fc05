kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: MESSAGE, default: hello}
components:
  - name: objects
    required: true
    manifests:
      - {name: crd, namespace: PKG, files: [crd.yaml], serverSideApply: auto}
      - {name: objects, namespace: PKG, files: [objects.yaml], serverSideApply: auto}
