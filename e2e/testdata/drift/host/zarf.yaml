kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: MESSAGE, default: hello}
components:
  - name: host
    required: true
    files:
      - {source: motd, target: out/motd, symlinks: [link]}
      - {source: conf.d, target: out/conf.d}
      - {source: motd, target: out/scratch}
    actions:
      onDeploy:
        after:
          - cmd: echo ran >> actions.log && rm out/scratch
