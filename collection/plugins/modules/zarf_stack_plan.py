# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_stack_plan. The action plugin runs the module's program.

DOCUMENTATION = r"""
attributes:
  async:
    description: Runs under async, which needs Python on the host.
    support: full
  check_mode:
    description: Runs in check mode without changing anything.
    support: full
  diff_mode:
    description: Shows what changed, or would change, in diff mode.
    support: none
author:
- The zarf-ansible authors (@zarf-ansible)
description:
- Verifies each package, reads its PackagePrerequisites document, chooses among alternatives,
  and returns the packages in an order in which they can be deployed. It changes nothing,
  runs in check mode, needs no init, and unpacks no image.
- The init package and what it needs come first, and names break ties, so the same
  packages always give the same order. A cycle, a missing provider, a tie between
  alternatives and a package that fails verification are errors that name the packages.
module: zarf_stack_plan
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/prerequisites.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  architecture:
    description: The architecture that the package must be built for, such as amd64
      or arm64. It chooses among the packages of an oci:// source or a directory,
      where the default is the host's.
    type: str
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  ca_file:
    description: Certificate authorities to trust beside the system's, for registries,
      git servers and web servers, as a path on the host (PEM or DER) or PEM text.
    type: path
  cache:
    description: zarf's cache folder, which then also holds the modules' cache of
      package metadata. Unset, ~/.zarf-cache and ~/.cache/zarf-ansible.
    type: path
  candidates:
    description: Packages that are already described, as this module returns them,
      and are not read again.
    elements: dict
    suboptions:
      name:
        description: Its name.
        required: true
        type: str
      package_type:
        choices:
        - init
        - package
        - deploy
        description: init for an init package.
        type: str
      path:
        description: The package's path or address.
        required: true
        type: str
      prerequisites:
        description: Its PackagePrerequisites document, if it has one.
        type: raw
      shasum:
        description: Its SHA-256.
        type: str
      version:
        description: Its version.
        type: str
    type: list
  certificate_identity:
    description: For a keyless signature, the identity that its certificate must name.
    type: str
  certificate_identity_regexp:
    description: For a keyless signature, a regular expression that the certificate's
      identity must match.
    type: str
  certificate_oidc_issuer:
    description: For a keyless signature, the OIDC issuer that its certificate must
      name.
    type: str
  certificate_oidc_issuer_regexp:
    description: For a keyless signature, a regular expression that the certificate's
      OIDC issuer must match.
    type: str
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  deployed:
    description: 'Packages to count as deployed beside the cluster''s: names, or mappings
      with package (or name) and version.'
    elements: raw
    type: list
  describe_only:
    default: false
    description: Return only candidates, without ordering them or reading the cluster.
    type: bool
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  insecure_ignore_tlog:
    description: Accept a signature that has no transparency log proof. Unset, true
      for a key and false for a keyless identity.
    type: bool
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from registries and web servers. Prefer
      ca_file.
    type: bool
  kubeconfig:
    description: The path of a kubeconfig on the host, or the kubeconfig itself as
      a mapping, as text or in base64. Unset, the K8S_AUTH_* variables apply, then
      KUBECONFIG (which may be a list), then ~/.kube/config, and last the service
      account of the pod that the module runs in.
    type: raw
  log_file:
    description: 'A file on the host to which a task that changes something, or fails,
      adds a masked log: its steps, zarf''s records and the output of actions. The
      file gets mode 0600, and its folder must exist. Nothing is written in check
      mode.'
    type: path
  log_format:
    description: Accepted for playbooks that set it, and without effect.
    type: str
  log_level:
    choices:
    - warn
    - info
    - debug
    - trace
    description: How much goes to log_file. Unset, info. trace is the same as debug.
    type: str
  oci_concurrency:
    description: The most layers to pull or push at one time. Unset, 6.
    type: int
  oci_password:
    description: The password or token of oci_username. Masked in all output.
    type: str
  oci_username:
    description: The login for an oci:// source. Unset, the host's Docker config applies.
      That config is never written.
    type: str
  packages:
    description: 'The packages: each a path, a folder to search, an oci:// or https://
      address, or a mapping of path and shasum. Unset, directory is searched.'
    elements: raw
    suboptions:
      path:
        description: A package's path or address, or a folder to search.
        required: true
        type: path
      shasum:
        description: The package's SHA-256, which an https:// address needs.
        type: str
    type: list
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  patterns:
    default:
    - '*.tar.zst'
    - '*.tar'
    - '*.tar.zst.part000'
    - '*.tar.part000'
    description: The names of the files to consider in a folder. Subfolders and hidden
      files are not searched.
    elements: str
    type: list
  plain_http:
    description: Allow registries that have no TLS.
    type: bool
  preferred:
    description: Package names, the most preferred first, that decide among alternatives
      of which none is deployed.
    elements: str
    type: list
  public_key:
    description: The public key that must have signed the package, as a path on the
      host, PEM text, or a key URI that cosign knows. With a key, an unsigned package
      is refused.
    type: path
  shasum:
    description: The SHA-256 of the package's archive (for split parts, of the joined
      archive), or of its manifest for an oci:// source. Required for an http:// or
      https:// source.
    type: str
  skip_signature_validation:
    description: zarf's older spelling of verify=never. verify wins when both are
      set.
    type: bool
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
  trusted_root:
    description: A Sigstore trusted root (JSON) for keyless signatures, in place of
      the one built into zarf.
    type: path
  use_cluster:
    default: true
    description: Take the cluster's packages and CRDs into account. When false, no
      cluster is needed.
    type: bool
  use_signed_timestamps:
    description: Verify the signature's RFC 3161 timestamps.
    type: bool
  verify:
    choices:
    - never
    - if-possible
    - always
    description: When to verify the package's signature. Unset, if-possible, which
      verifies whenever the task gives a key or an identity. The check runs on every
      run, converged or not.
    type: str
  wrapper_binary:
    description: A copy of the module's program that is already on the host, to run
      in place of the collection's. Looked up on PATH unless it holds a slash.
    type: str
  zarf_binary:
    description: Accepted for playbooks that set it, and without effect, as zarf is
      built in.
    type: str
  zarf_config:
    description: A zarf config file (TOML, YAML or JSON) whose settings stand in for
      parameters that are unset. No other config file, and no ZARF_* variable, has
      any effect.
    type: path
short_description: Order a folder or a list of packages by their prerequisites
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Order the packages that came through the air gap
  airgap.zarf.zarf_stack_plan:
    directory: /srv/zarf
    public_key: /etc/zarf/release.pub
    preferred: [longhorn]
  register: plan

- name: Converge them
  ansible.builtin.include_role:
    name: airgap.zarf.deploy_packages
  vars:
    zarf_packages_to_deploy: "{{ plan.packages }}"
"""

RETURN = r"""
candidates:
  contains:
    name:
      description: Its name.
      returned: always
      type: str
    package_type:
      description: init or package.
      returned: always
      type: str
    path:
      description: The package's absolute path, or its address. A password or a query
        in an address is masked.
      returned: always
      type: str
    prerequisites:
      contains:
        apiVersion:
          description: The version of the format.
          returned: always
          type: str
        kind:
          description: The kind of document.
          returned: always
          type: str
        metadata:
          contains:
            description:
              description: Free text.
              returned: when it applies
              type: str
            package:
              description: The package's name.
              returned: always
              type: str
            version:
              description: The package's version.
              returned: always
              type: str
          description: The package that the document describes.
          returned: always
          type: dict
        provides:
          contains:
            capabilities:
              contains:
                name:
                  description: The label.
                  returned: always
                  type: str
                version:
                  description: An exact version.
                  returned: when it applies
                  type: str
              description: Labels for people and other tools.
              elements: dict
              returned: when it applies
              type: list
            crds:
              description: CustomResourceDefinitions that the package installs. It
                is ordered before packages that require them.
              elements: str
              returned: when it applies
              type: list
            namespaces:
              description: Namespaces that the package creates, for people and other
                tools.
              elements: str
              returned: when it applies
              type: list
            priority:
              description: The package's rank among alternatives. The highest wins.
              returned: when it applies
              type: int
          description: What the package offers to others.
          returned: when it applies
          type: dict
        requires:
          contains:
            argocd:
              contains:
                version:
                  description: A semver range for this engine's own release.
                  returned: when it applies
                  type: str
              description: Argo CD must be installed. Excludes fluxcd.
              returned: when it applies
              type: dict
            controllers:
              contains:
                kind:
                  description: Its kind. Unset, Deployment.
                  returned: when it applies
                  type: str
                minAvailable:
                  description: How many replicas must be available. Unset, 1.
                  returned: when it applies
                  type: int
                name:
                  description: The workload's name.
                  returned: always
                  type: str
                namespace:
                  description: Its namespace. Unset, argocd if the document names
                    Argo CD, else flux-system.
                  returned: when it applies
                  type: str
                version:
                  description: A semver range for its app.kubernetes.io/version label.
                  returned: when it applies
                  type: str
              description: Workloads that must be available.
              elements: dict
              returned: when it applies
              type: list
            crds:
              description: CustomResourceDefinitions that must be established, by
                name.
              elements: str
              returned: when it applies
              type: list
            fluxcd:
              contains:
                version:
                  description: A semver range for this engine's own release.
                  returned: when it applies
                  type: str
              description: Flux must be installed. Excludes argocd.
              returned: when it applies
              type: dict
            kubernetes:
              contains:
                version:
                  description: A semver range for the API server's version.
                  returned: always
                  type: str
              description: The cluster's API server.
              returned: when it applies
              type: dict
            packages:
              contains:
                id:
                  description: Entries with the same id are alternatives, of which
                    any one will do.
                  returned: when it applies
                  type: str
                name:
                  description: The package's name. Excludes names.
                  returned: when it applies
                  type: str
                names:
                  description: Aliases, of which any one will do. Excludes name.
                  elements: str
                  returned: when it applies
                  type: list
                version:
                  description: A semver range for the package's version, under every
                    alias that is deployed.
                  returned: when it applies
                  type: str
              description: zarf packages that must be deployed.
              elements: dict
              returned: when it applies
              type: list
            storage:
              contains:
                accessModes:
                  description: Access modes that volumes need. Kubernetes does not
                    publish these, so they give a warning.
                  elements: str
                  returned: when it applies
                  type: list
                classes:
                  description: StorageClasses that must exist.
                  elements: str
                  returned: when it applies
                  type: list
                defaultClass:
                  description: Whether a default StorageClass must exist.
                  returned: when it applies
                  type: bool
              description: The storage that the package's volumes need.
              returned: when it applies
              type: dict
          description: What must hold before the package deploys. It may be empty.
          returned: always
          type: dict
      description: Its PackagePrerequisites document, or null.
      returned: always
      type: dict
    shasum:
      description: The shasum that it was listed with.
      returned: when it applies
      type: str
    version:
      description: Its version, or empty.
      returned: always
      type: str
  description: Every package that was considered, as the deployment_order filter takes
    them.
  elements: dict
  returned: always
  type: list
edges:
  contains:
    dependent:
      description: The package that needs it.
      returned: always
      type: str
    external:
      description: Whether the provider is only on the cluster, and so not in the
        plan.
      returned: always
      type: bool
    label:
      description: The id of the alternatives or the name of the CRD, or empty for
        a plain requirement.
      returned: always
      type: str
    provider:
      description: The package that must come first.
      returned: always
      type: str
  description: Which package needs which.
  elements: dict
  returned: always
  type: list
left_out:
  contains:
    name:
      description: The package's name.
      returned: always
      type: str
    path:
      description: Its source.
      returned: always
      type: str
    reason:
      description: Why it is left out.
      returned: always
      type: str
  description: The alternatives that lost, and what only they need.
  elements: dict
  returned: always
  type: list
mermaid:
  description: The graph, as a Mermaid flowchart.
  returned: always
  type: str
order:
  description: Their names.
  elements: str
  returned: always
  type: list
packages:
  contains:
    name:
      description: Its name.
      returned: always
      type: str
    package_type:
      description: init or package.
      returned: always
      type: str
    path:
      description: The package's absolute path, or its address. A password or a query
        in an address is masked.
      returned: always
      type: str
    shasum:
      description: The shasum that it was listed with.
      returned: when it applies
      type: str
    version:
      description: Its version, or empty.
      returned: always
      type: str
  description: The packages to deploy, in order, as items for the deploy_packages
    role.
  elements: dict
  returned: always
  type: list
"""
