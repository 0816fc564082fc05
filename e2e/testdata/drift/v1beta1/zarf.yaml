apiVersion: zarf.dev/v1beta1
kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
values:
  files: [values.yaml]
components:
  - name: all
    manifests:
      - {name: templated, namespace: PKG, files: [templated.yaml], enableTemplating: true}
    charts:
      - name: site
        namespace: PKG
        local: {path: chart}
        valuesFiles:
          - {path: chart-values.yaml, enableTemplating: true}
        values:
          - {sourcePath: .app, targetPath: .mapped}
