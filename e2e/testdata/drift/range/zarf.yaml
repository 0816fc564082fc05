kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
constants:
  - {name: REGION, value: north}
variables:
  - {name: MESSAGE, default: hello}
  - {name: NOTES, type: file, autoIndent: true}
values:
  files: [values.yaml]
components:
  - name: manifests
    required: true
    manifests:
      - {name: plain, namespace: PKG, files: [plain.yaml], kustomizations: [kustomize], noWait: true}
      - {name: templated, namespace: PKG, files: [templated.yaml], template: true}
  - name: chart
    required: true
    charts:
      - name: site
        releaseName: renamed
        version: 1.0.0
        namespace: PKG
        localPath: chart
        valuesFiles: [chart-values.yaml]
        templatedValuesFiles: [chart-values-templated.yaml]
        variables:
          - {name: MESSAGE, description: A greeting, path: from.variable}
        values:
          - {sourcePath: .app, targetPath: .from.values, excludePaths: [.app.private]}
