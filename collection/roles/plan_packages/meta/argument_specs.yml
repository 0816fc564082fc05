---
argument_specs:
  main:
    version_added: 0.1.0
    short_description: Order a folder of zarf packages by their prerequisites
    description:
      - >-
        Sets zarf_packages_to_deploy for the deploy_packages role, zarf_plan_candidates, zarf_plan_left_out and
        zarf_plan_mermaid, and zarf_packages when the cluster is read.
      - >-
        The manual is docs/README.md in the installed collection, the folder airgap/zarf under the path that
        "ansible-galaxy collection list airgap.zarf" prints. For this role, start with docs/reference/roles.md.
    author: The zarf-ansible authors
    options:
      zarf_plan_directory:
        type: str
        default: ""
        description: The folder of packages, on the delegate. It must be set.
      zarf_plan_patterns:
        type: list
        elements: str
        default: ["*.tar.zst", "*.tar", "*.tar.zst.part000", "*.tar.part000"]
        description: The names of the files to consider.
      zarf_plan_preferred:
        type: list
        elements: str
        default: []
        description: Package names, the most preferred first, that decide among alternatives.
      zarf_plan_use_cluster:
        type: bool
        default: true
        description: Take the cluster's packages and CRDs into account.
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
