# It quotes nothing, and reshapes what it is given.
kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
variables:
  - {name: MOTTO}
  - {name: LEVEL}
values:
  files: [values.yaml]
components:
  - name: app
    required: true
    manifests:
      - {name: app, namespace: PACKAGE, files: [app.yaml], template: true}
