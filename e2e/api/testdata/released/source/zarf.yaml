kind: ZarfPackageConfig
metadata: {name: shop, version: 1.0.0}
constants:
  - {name: REGION, value: north}
variables:
  - {name: MESSAGE, default: hello}
  - {name: LEVEL, default: info}
  - {name: PASSWORD, sensitive: true}
values:
  files: [values.yaml]
components:
  - name: settings
    required: true
    manifests:
      - {name: settings, namespace: shop, files: [settings.yaml]}
  - name: site
    required: true
    charts:
      - name: site
        version: 1.0.0
        namespace: shop
        localPath: chart
        values:
          - {sourcePath: .site, targetPath: .site}
    actions:
      onDeploy:
        after:
          - cmd: echo "$ZARF_VAR_MESSAGE" >> actions.log
  - name: announce
    required: true
    actions:
      onDeploy:
        after:
          - cmd: ./zarf tools kubectl create configmap "level-$ZARF_VAR_LEVEL" --namespace=shop --dry-run=server
