---
zarf_namespace: zarf
zarf_include_credentials: false
zarf_no_log: true
zarf_kubeconfig: ""
zarf_context: ""
zarf_delegate_to: localhost
zarf_run_once: true
zarf_binary: zarf
