kind: ZarfPackageConfig
metadata: {name: PKG-original, version: 1.0.0}
components:
  - name: db
    required: true
    manifests: [{name: db, namespace: PKG, files: [db.yaml]}]
    actions:
      onDeploy:
        after:
          - cmd: echo db.internal
            setVariables: [{name: DB_HOST}]
          - cmd: echo canary-$((6 * 7))-login
            mute: true
            setVariables: [{name: DB_LOGIN, sensitive: true}]
  - name: backups
    manifests: [{name: backups, namespace: PKG, files: [backups.yaml]}]
  - name: metrics
    manifests: [{name: metrics, namespace: PKG, files: [metrics.yaml]}]
