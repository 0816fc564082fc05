kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: SCRIPT, default: "trap exit TERM; sleep inf & wait"}
  - {name: MIGRATION, default: exit}
components:
  - name: web
    required: true
    manifests:
      - {name: web, namespace: PKG, files: [web.yaml]}
