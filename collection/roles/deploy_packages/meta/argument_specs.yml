---
argument_specs:
  main:
    version_added: 0.1.0
    short_description: Converge a list of zarf packages, in order
    description:
      - >-
        Calls zarf_stack, which checks each package's prerequisites just before it deploys, and starts nothing after a
        failure. A host with no stack is an error.
      - >-
        Sets zarf_deploy_packages_changed, zarf_deploy_packages_results (one for each item),
        zarf_deploy_packages_plan_digest and zarf_packages, also when a package fails.
      - >-
        The manual is docs/README.md in the installed collection, the folder airgap/zarf under the path that
        "ansible-galaxy collection list airgap.zarf" prints. For this role, start with docs/reference/roles.md.
    author: The zarf-ansible authors
    options:
      zarf_packages_to_deploy:
        type: list
        elements: raw
        default: []
        description: >-
          The items, in order. Each has path, and may have package_type (init or package), state (present or absent),
          name, version, needs, imports, delegate_to, log_dest, check_prerequisites, prerequisites_wait, and any
          parameter of zarf_init, zarf_package_deploy or zarf_package_remove. Any other key is an error.
      zarf_stack:
        version_added: 1.0.0
        type: raw
        description: >-
          A mapping of parameters of the module zarf_stack, which win over this role's other variables. With packages,
          folder or bundle, it is the host's stack.
      zarf_bundle:
        version_added: 1.0.0
        type: str
        description: The path or oci:// address of a UDS bundle, for a host that has no list and no zarf_stack_folder.
      zarf_plan_directory:
        version_added: 1.0.0
        type: str
        description: >-
          A folder of packages, with zarf_plan_patterns and zarf_plan_preferred, for a host that has no other stack.
      zarf_package_overrides:
        type: dict
        default: {}
        description: >-
          More item keys, by the name of the item or its package, such as set_variables for a package that plan_packages
          listed.
      zarf_stack_name:
        type: str
        default: ""
        description: The stack's name, under which the cluster remembers the packages that it has deployed.
      zarf_stack_folder:
        type: str
        default: ""
        description: A folder of packages to order by their prerequisites, in place of zarf_packages_to_deploy.
      zarf_stack_patterns:
        type: list
        elements: str
        default: []
        description: The names of the files to consider in that folder. Empty, those that zarf gives to packages.
      zarf_stack_preferred:
        type: list
        elements: str
        default: []
        description: Package names, the most preferred first, that decide among that folder's alternatives.
      zarf_stack_parallel:
        type: raw
        default: ""
        description: >-
          How many packages may deploy side by side. Empty, one. A listed item waits for the one before it, unless it
          has needs.
      zarf_stack_only:
        type: list
        elements: str
        description: >-
          The names of the packages to converge. The others are skipped, so an empty list skips all. Undefined,
          every package is converged.
      zarf_stack_skip:
        type: list
        elements: str
        default: []
        description: The names of packages to skip.
      zarf_stack_prune:
        type: raw
        default: ""
        description: >-
          When true, remove the packages that the stack named by zarf_stack_name deployed and no longer lists, and what
          each listed package has dropped. Volume claims and CRDs stay. All items must have one delegate.
      zarf_stack_label:
        version_added: 1.0.0
        type: raw
        default: ""
        description: The label of this run in the history of the stack named by zarf_stack_name, such as a release's number.
      zarf_rollback_on_failure:
        version_added: 1.0.0
        type: raw
        default: ""
        description: >-
          When true, a failure undoes the whole run, in reverse order. With several delegates, it undoes only the
          consecutive items of the delegate that failed.
      zarf_stack_plan_digest:
        type: str
        description: >-
          The zarf_deploy_packages_plan_digest of an earlier run, such as a preview. The role applies exactly that plan,
          or fails before any write. An empty one is an error. All items must have one delegate.
      zarf_stack_plan_file:
        type: str
        default: ""
        description: >-
          A file on the delegate for the masked plan and diff, written in check mode too. If it holds the plan that
          zarf_stack_plan_digest names, it is kept, and a refusal says which packages have moved. All items must have
          one delegate.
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
      zarf_timeout:
        type: str
        default: ""
        description: The default timeout of the items.
      zarf_log_file:
        type: str
        default: ""
        description: A file on the delegate to which the items add a masked log of zarf's runs.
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
      zarf_keep_data:
        version_added: 1.0.0
        type: raw
        default: ""
        description: When false, upgrades, removals and prunes delete volume claims, volumes and CRDs, as zarf would.
      zarf_registry_mode:
        type: str
        default: ""
        description: The default registry_mode of init items, which is nodeport, proxy or external.
      zarf_injector_image:
        type: str
        default: ""
        description: The default injector_image of init items.
      zarf_connected:
        type: raw
        default: ""
        description: The default connected of other items.
      zarf_stack_wrapper:
        type: str
        default: ""
        description: The wrapper_binary of zarf_stack, which is a zarf_stack or zarf_multicall on the delegate.
      zarf_init_wrapper:
        type: str
        default: ""
        description: Used in place of an empty zarf_stack_wrapper, if the program holds zarf_stack.
      zarf_deploy_wrapper:
        type: str
        default: ""
        description: Used in place of an empty zarf_stack_wrapper, if the program holds zarf_stack.
      zarf_info_wrapper:
        type: str
        default: ""
        description: The wrapper_binary with which the role lists the deployed packages.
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
