---
argument_specs:
  main:
    version_added: 0.1.0
    short_description: Check a zarf package's prerequisites against a cluster
    description:
      - >-
        Fails once, naming every unmet requirement. Sets zarf_prerequisites_document, zarf_prerequisites_checked,
        zarf_prerequisites_unmet and zarf_prerequisites_skipped, also before it fails.
      - >-
        The manual is docs/README.md in the installed collection, the folder airgap/zarf under the path that
        "ansible-galaxy collection list airgap.zarf" prints. For this role, start with docs/reference/roles.md.
    author: The zarf-ansible authors
    options:
      zarf_package:
        type: str
        default: ""
        description: The package whose document to judge.
      zarf_prerequisites:
        type: raw
        default: {}
        description: >-
          A document, as a mapping or as text. It wins over zarf_package, and one of the two must be set.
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
