---
argument_specs:
  main:
    version_added: 0.1.0
    short_description: Read a zarf package's definition
    description:
      - >-
        Sets zarf_package_definition, zarf_package_name, zarf_package_version, zarf_package_flavor,
        zarf_package_documentation and zarf_package_selected_components.
      - >-
        The manual is docs/README.md in the installed collection, the folder airgap/zarf under the path that
        "ansible-galaxy collection list airgap.zarf" prints. For this role, start with docs/reference/roles.md.
    author: The zarf-ansible authors
    options:
      zarf_package:
        type: str
        default: ""
        description: A package's path or address, or the name of a deployed package. It must be set.
      zarf_public_key:
        type: str
        default: ""
        description: >-
          The public key that must have signed each package, as a path or PEM text. With a key, an unsigned package is
          refused.
      zarf_verify:
        type: str
        default: ""
        description: When to verify signatures, which is never, if-possible or always.
      zarf_quiet:
        type: bool
        default: true
        description: When false, print a summary.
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
