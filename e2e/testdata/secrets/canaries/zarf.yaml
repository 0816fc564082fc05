# A careless package: it prints its secrets, and puts them where no Secret protects them.
kind: ZarfPackageConfig
metadata:
  name: PACKAGE
  version: 1.0.0
variables:
  - {name: PLAIN, default: visible}
  - {name: HUSH, sensitive: true}
  - {name: KEYFILE, sensitive: true, type: file, autoIndent: true}
  - {name: FAIL_AT, default: nowhere}
values:
  files: [values.yaml]
components:
  - name: given
    required: true
    manifests:
      - {name: given, namespace: PACKAGE, files: [given.yaml], template: true}
    actions:
      onDeploy:
        after:
          - cmd: cat /proc/[0-9]*/cmdline >> argv 2> /dev/null || true
          - cmd: |
              echo "$ZARF_VAR_HUSH $ZARF_REGISTRY_AUTH_PUSH $ZARF_GIT_AUTH_PULL $ZARF_VAR_PLAIN"
              printf 'user:%s' "$ZARF_VAR_HUSH" | base64
              cat "$ZARF_VAR_KEYFILE"
              grep -e token -e client-key-data "$KUBECONFIG"
              test "$ZARF_VAR_FAIL_AT" != given
  - name: made
    required: true
    manifests:
      - {name: made, namespace: PACKAGE, files: [made.yaml]}
    actions:
      onDeploy:
        before:
          - cmd: cat made
            setVariables:
              - {name: MADE, sensitive: true}
        after:
          - cmd: echo "$ZARF_VAR_MADE"; test "$ZARF_VAR_FAIL_AT" != made
