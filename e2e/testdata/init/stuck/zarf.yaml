kind: ZarfPackageConfig
metadata:
  name: stuck
components:
  - name: stuck
    required: true
    manifests:
      - {name: stuck, namespace: stuck, files: [stuck.yaml]}
