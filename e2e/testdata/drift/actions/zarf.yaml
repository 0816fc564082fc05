kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
components:
  - name: app
    required: true
    actions:
      onDeploy:
        before:
          - cmd: cat token
            mute: true
            setVariables: [{name: TOKEN, sensitive: true}]
    manifests:
      - {name: app, namespace: PKG, files: [app.yaml]}
