kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
variables:
  - {name: MESSAGE, default: hello}
  - {name: BANNER, type: file}
  - {name: AWKWARD}
values:
  files: [values.yaml]
components:
  - name: settings
    required: true
    manifests:
      - {name: settings, namespace: PACKAGE, files: [settings.yaml], template: true}
    actions:
      onDeploy:
        after:
          - cmd: printf %s "$ZARF_VAR_AWKWARD" > awkward
          - cmd: ./zarf tools kubectl get configmap settings -n PACKAGE -o name > found
          - cmd: ./zarf tools kubectl version
          - cmd: zarf version > version && cat "$ZARF_CONFIG" > config
