kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: CLAIM, default: 1Gi}
  - {name: TEMPLATE, default: 1Gi}
components:
  - name: claims
    required: true
    manifests:
      - {name: claims, namespace: PKG, files: [claims.yaml], noWait: true}
