kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables: [{name: MODE, default: safe}]
components:
  - name: app
    required: true
    manifests:
      - {name: app, namespace: PKG, files: [app.yaml]}
  - name: annotate
    required: true
    actions:
      onDeploy:
        after:
          - cmd: ./zarf tools kubectl annotate configmap app --namespace=PKG --overwrite "mode=$ZARF_VAR_MODE"
