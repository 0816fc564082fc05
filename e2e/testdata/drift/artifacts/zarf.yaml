kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: MESSAGE, default: hello}
components:
  - name: artifacts
    required: true
    images: [registry.test/apps/PKG:1]
    repos: [REPOSITORY]
    files:
      - {source: motd, target: out/motd}
    charts:
      - {name: hooked, version: 1.0.0, namespace: PKG, localPath: chart}
    actions:
      onDeploy:
        before:
          - cmd: echo ran >> actions.log
