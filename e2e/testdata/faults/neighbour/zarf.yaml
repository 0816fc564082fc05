# It shows the directory, variables and kubeconfig that a deploy had, and waits while the file hold-before exists.
kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
variables:
  - {name: MOTD, type: file}
components:
  - name: site
    required: true
    files:
      - {source: site.yaml, target: copied.yaml}
    manifests:
      - {name: site, namespace: PACKAGE, files: [site.yaml]}
    actions:
      onDeploy:
        before:
          - cmd: printf %s "$SITE" >site && cp "$KUBECONFIG" seen-kubeconfig && sh gate before
