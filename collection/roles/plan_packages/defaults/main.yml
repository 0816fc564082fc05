---
zarf_plan_directory: ""
zarf_plan_patterns: ["*.tar.zst", "*.tar", "*.tar.zst.part000", "*.tar.part000"]
zarf_plan_preferred: []
zarf_plan_use_cluster: true
zarf_public_key: ""
zarf_verify: ""
zarf_kubeconfig: ""
zarf_context: ""
zarf_delegate_to: localhost
zarf_run_once: true
zarf_binary: zarf
