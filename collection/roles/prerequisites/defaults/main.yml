---
zarf_package: ""
zarf_prerequisites: {}
zarf_public_key: ""
zarf_verify: ""
zarf_check_packages: true
zarf_prerequisites_enforce: true
zarf_prerequisites_wait: ""
zarf_engine_namespaces: {}
zarf_quiet: true
zarf_kubeconfig: ""
zarf_context: ""
zarf_delegate_to: localhost
zarf_run_once: true
zarf_binary: zarf
