kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables:
  - {name: REGION, default: north}
components:
  - name: db
    default: true
    manifests: [{name: db, namespace: PKG, files: [db.yaml]}]
    actions:
      onDeploy:
        after:
          - cmd: echo run >>runs; echo "db-$(wc -l <runs).$ZARF_VAR_REGION"
            setVariables: [{name: DB_HOST}]
          - cmd: echo made-by-an-action
            mute: true
            setVariables: [{name: DB_LOGIN, sensitive: true}]
          - cmd: echo "user=shop pass=$ZARF_VAR_DB_LOGIN"
            mute: true
            setVariables: [{name: DB_OPTIONS}]
          - cmd: echo value-from-an-action
            mute: true
            setValues: [{key: .db.password}]
          - cmd: echo "shop:{{ .Values.db.password }}"
            template: true
            mute: true
            setVariables: [{name: DB_ACCESS}]
  - name: web
    default: true
    charts:
      - {name: shop-chart, version: 1.0.0, namespace: PKG, localPath: chart}
  - name: host
    actions:
      onDeploy:
        before: [{cmd: echo local, setVariables: [{name: PLACE}]}]
