---
zarf_package: ""
zarf_public_key: ""
zarf_verify: ""
zarf_quiet: true
zarf_kubeconfig: ""
zarf_context: ""
zarf_delegate_to: localhost
zarf_run_once: true
zarf_binary: zarf
