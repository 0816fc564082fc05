---
argument_specs:
  main:
    version_added: 0.1.0
    short_description: Read zarf's state
    description:
      - Sets zarf_state, which is empty on a cluster with no init, and zarf_state_redacted.
      - >-
        The manual is docs/README.md in the installed collection, the folder airgap/zarf under the path that
        "ansible-galaxy collection list airgap.zarf" prints. For this role, start with docs/reference/roles.md.
    author: The zarf-ansible authors
    options:
      zarf_namespace:
        type: str
        default: zarf
        description: The namespace of the zarf-state Secret.
      zarf_include_credentials:
        type: bool
        default: false
        description: Keep passwords, tokens and private keys in zarf_state.
      zarf_no_log:
        type: bool
        default: true
        description: Keep the state off the screen, whatever the verbosity, when credentials are included.
      zarf_kubeconfig:
        type: raw
        default: ""
        description: >-
          The path of a kubeconfig on the delegate, or a kubeconfig as a mapping. Empty, the modules' default applies.
      zarf_context:
        type: str
        default: ""
        description: The kubeconfig context to use, in place of its current one.
      zarf_delegate_to:
        type: str
        default: localhost
        description: The host that does the work, and on which paths are read.
      zarf_run_once:
        type: bool
        default: true
        description: >-
          Do the work once when all hosts give this role the same variables, environment and module_defaults.
      zarf_binary:
        type: str
        default: zarf
        description: Accepted for playbooks that set it, and without effect, as zarf is built in.
