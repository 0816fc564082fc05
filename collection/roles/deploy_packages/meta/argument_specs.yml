---
argument_specs:
  main:
    short_description: Converge a list of zarf packages, in order
    description:
      - >-
        Checks each package's prerequisites just before it deploys, and stops at the first failure. The modules decide
        what needs doing.
      - >-
        Sets zarf_deploy_packages_changed, zarf_deploy_packages_results (one for each item) and zarf_packages.
    author: The zarf-ansible authors
    options:
      zarf_packages_to_deploy:
        type: list
        elements: raw
        default: []
        description: >-
          The items, in order. Each has path, and may have package_type (init or package), state (present or absent),
          name, version, delegate_to, log_dest, check_prerequisites, prerequisites_wait, and any parameter of
          zarf_init, zarf_package_deploy or zarf_package_remove. Any other key is an error.
      zarf_package_overrides:
        type: dict
        default: {}
        description: >-
          More item keys, by the item's name, such as set_variables for a package that plan_packages listed.
      zarf_public_key:
        type: str
        default: ""
        description: >-
          The public key that must have signed each package, as a path or PEM text. With a key, an unsigned package is
          refused.
      zarf_verify:
        type: str
        choices: ["", never, if-possible, always]
        default: ""
        description: When to verify signatures.
      zarf_timeout:
        type: str
        default: ""
        description: The default timeout of the items.
      zarf_log_level:
        type: str
        default: ""
        description: The default log_level of the items.
      zarf_take_ownership:
        type: raw
        default: ""
        description: The default take_ownership of the items.
      zarf_force_conflicts:
        type: raw
        default: ""
        description: The default force_conflicts of the items.
      zarf_registry_mode:
        type: str
        choices: ["", nodeport, proxy, external]
        default: ""
        description: The default registry_mode of init items.
      zarf_injector_image:
        type: str
        default: ""
        description: The default injector_image of init items.
      zarf_connected:
        type: raw
        default: ""
        description: The default connected of other items.
      zarf_init_wrapper:
        type: str
        default: ""
        description: The default wrapper_binary of init items.
      zarf_deploy_wrapper:
        type: str
        default: ""
        description: The default wrapper_binary of other items that are present.
      zarf_info_wrapper:
        type: str
        default: ""
        description: The wrapper_binary with which the role checks prerequisites and lists packages.
      zarf_result_dir:
        type: str
        default: ""
        description: >-
          A folder on the delegate for each item's result, as <position>-<file name>.json, after the host's name if
          each host does its own work. Nothing is written in check mode.
      zarf_check_prerequisites:
        type: bool
        default: true
        description: When false, prerequisites are not checked.
      zarf_check_packages:
        type: bool
        default: true
        description: When false, requires.packages is reported as skipped.
      zarf_prerequisites_enforce:
        type: bool
        default: true
        description: When false, unmet requirements are warnings.
      zarf_prerequisites_wait:
        type: str
        default: ""
        description: >-
          How long controllers, CRDs and storage classes may take to become ready, such as 5m. Empty, they are looked
          at once.
      zarf_engine_namespaces:
        type: dict
        default: {}
        description: >-
          The namespaces of the engines, under the keys fluxcd and argocd, in place of flux-system and argocd.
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
