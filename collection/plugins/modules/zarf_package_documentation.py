# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_documentation. The action plugin runs the module's program.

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
- Returns the files that a package lists under documentation, without unpacking its
  images. It needs no cluster. It is changed only when it writes a file under destination,
  which check mode predicts.
- Each document is returned under its key, and also under its file's name without
  the extension where that differs.
module: zarf_package_documentation
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints.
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
  destination:
    description: A folder on the host in which to save the files, under <package name>-documentation.
      A file that differs is overwritten, and one that is current is left alone.
    type: path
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
  keys:
    description: The keys of the documents to read. Unset, all.
    elements: str
    type: list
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
  package:
    description: A package's path, or its oci:// or https:// address.
    required: true
    type: path
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  plain_http:
    description: Allow registries that have no TLS.
    type: bool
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
short_description: Read the documents in a package
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Read the release notes
  airgap.zarf.zarf_package_documentation:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    keys: [changes]
  register: shop

- name: Show them
  ansible.builtin.debug:
    var: shop.documents.changes
"""

RETURN = r"""
directory:
  description: The folder of the saved files, or empty without destination.
  returned: always
  type: str
documents:
  description: Each document's text, as UTF-8 with LF line ends.
  returned: always
  type: dict
files:
  description: Each document's saved path, or its file name without destination.
  returned: always
  type: dict
parsed:
  description: The data in each .yaml, .yml and .json document.
  returned: always
  type: dict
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
          description: CustomResourceDefinitions that the package installs. It is
            ordered before packages that require them.
          elements: str
          returned: when it applies
          type: list
        namespaces:
          description: Namespaces that the package creates, for people and other tools.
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
              description: Its namespace. Unset, argocd if the document names Argo
                CD, else flux-system.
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
          description: CustomResourceDefinitions that must be established, by name.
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
              description: Entries with the same id are alternatives, of which any
                one will do.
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
              description: A semver range for the package's version, under every alias
                that is deployed.
              returned: when it applies
              type: str
          description: zarf packages that must be deployed.
          elements: dict
          returned: when it applies
          type: list
        storage:
          contains:
            accessModes:
              description: Access modes that volumes need. Kubernetes does not publish
                these, so they give a warning.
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
  description: The package's PackagePrerequisites document, if it has a valid one.
  returned: when it applies
  type: dict
unparsed:
  description: Why a document could not be read as text, or parsed.
  returned: always
  type: dict
"""
