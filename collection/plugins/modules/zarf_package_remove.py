# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_remove. The action plugin runs the module's program.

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
    support: full
author:
- The zarf-ansible authors (@zarf-ansible)
description:
- Removes a deployed zarf package, or some of its components, with every phase that
  deployed it. What is absent is ok. A removal that failed midway is finished by the
  next run.
- Volume claims, volumes and CRDs stay, unless keep_data is false. As with zarf itself,
  namespaces, pull Secrets, images, repositories and host files stay, unless the package's
  removal actions delete them. So does any object that another Helm release now owns.
- Check mode writes nothing and runs no action. With --diff it shows each object that
  would go, with secrets masked.
module: zarf_package_remove
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/removing.md).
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
  components:
    description: The components to remove, as a list or with commas. Globs are allowed,
      and a leading - excludes. Unset, the whole package. An empty list removes nothing.
    elements: str
    type: list
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  force:
    default: false
    description: With the package itself, also run the removal actions of host-side
      components of which there is no trace. With its name, forget host-side components
      that no cluster records, and run none of their actions.
    type: bool
  insecure_ignore_tlog:
    description: Accept a signature that has no transparency log proof. Unset, true
      for a key and false for a keyless identity.
    type: bool
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from registries and web servers. Prefer
      ca_file.
    type: bool
  keep_data:
    default: true
    description: Keep every volume claim, volume and CRD that the task would otherwise
      delete, through Helm or through Kubernetes, and refuse a loss that cannot be
      avoided. A deploy also keeps a copy of any host file that it replaces and did
      not write. When false, they are deleted as zarf would, with the custom resources
      of each CRD.
    type: bool
  kubeconfig:
    description: The path of a kubeconfig on the host, or the kubeconfig itself as
      a mapping, as text or in base64. Unset, the K8S_AUTH_* variables apply, then
      KUBECONFIG (which may be a list), then ~/.kube/config, and last the service
      account of the pod that the module runs in.
    type: raw
  lock_timeout:
    default: 15m
    description: 'How long to wait while another run is changing the same package:
      seconds, or a duration such as 30m.'
    type: str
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
  namespace:
    description: Remove the deployment that was made with this namespace override,
      and no other.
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
    description: 'The name of a deployed package, or the package itself: a tarball
      or the first of its split parts on the host, a store''s source, an oci:// reference,
      or an https:// address with shasum. The package''s own removal actions then
      run in place of the recorded ones.'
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
  sensitive_values:
    description: The values that are secret though their names do not say so, as dotted
      paths such as db.dsn. A path covers all below it, in chart_overrides too. One
      that matches nothing gets a warning, or fails the task if it looks misspelt.
    elements: str
    type: list
  set_values:
    description: 'Values that win over the files, as a nested mapping whose types
      are kept. A key with a dot, such as app.replicas or .replicas, is a path as
      in zarf''s --set-values: there, text that reads as a boolean or a 64-bit integer
      becomes one.'
    type: dict
  shasum:
    description: The SHA-256 of the package's archive (for split parts, of the joined
      archive), or of its manifest for an oci:// source. Required for an http:// or
      https:// source.
    type: str
  skip_signature_validation:
    description: zarf's older spelling of verify=never. verify wins when both are
      set.
    type: bool
  skip_version_check:
    description: Remove a package that asks for a newer zarf than the module's.
    type: bool
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  timeout:
    description: 'How long the removal of each component may take, actions included:
      seconds, or a duration such as 5m. Past it, the task fails and names the objects
      that are still being deleted. With or without it, Helm waits at most 15m for
      each release.'
    type: str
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
  values:
    description: Values files on the host, in YAML or JSON. Later ones win, and all
      win over the package's own.
    elements: path
    type: list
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
short_description: Remove a zarf package, if it is deployed
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Remove a package by name
  airgap.zarf.zarf_package_remove:
    package: shop
    kubeconfig: /etc/rancher/rke2/rke2.yaml

- name: Remove one component from the deployment in another namespace
  airgap.zarf.zarf_package_remove:
    package: shop
    namespace: staging
    components: [dashboards]

- name: Remove a package that needs no cluster
  airgap.zarf.zarf_package_remove:
    package: /srv/packages/zarf-package-tools-amd64-1.0.0.tar.zst
"""

RETURN = r"""
zarf:
  contains:
    changedSignal:
      description: complete when all effects were observed; partial or unknown when
        opaque work, such as a package's actions, is involved.
      returned: always
      type: str
    changedUndeclared:
      description: The components whose actions or data injections have effects that
        cannot be observed.
      elements: str
      returned: always
      type: list
    command:
      description: The command that an operator would type for the same effect, with
        secrets masked.
      returned: always
      type: str
    componentsRan:
      description: The components that zarf ran. Empty in check mode.
      elements: str
      returned: always
      type: list
    directory:
      description: The working directory.
      returned: always
      type: str
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
    package:
      contains:
        components:
          description: The components that go, in the order of their removal.
          elements: str
          returned: always
          type: list
        deleteKept:
          description: The kubectl commands that delete those objects, with their
            data.
          elements: str
          returned: always
          type: list
          version_added: 1.0.0
        kept:
          description: The volume claims, volumes and CRDs that the task leaves behind,
            or would, so that no data is lost.
          elements: str
          returned: always
          type: list
        name:
          description: The package's name.
          returned: always
          type: str
        releases:
          description: The Helm releases that go with them, as namespace/name.
          elements: str
          returned: always
          type: list
        remaining:
          description: The components that stay deployed.
          elements: str
          returned: always
          type: list
      description: The package, and what the task sets out to remove of it.
      returned: always
      type: dict
    reasons:
      contains:
        component:
          description: The component concerned, or empty for the whole task.
          returned: always
          type: str
        detail:
          description: The cause, naming the thing concerned.
          returned: always
          type: str
        reason:
          description: A fixed word for the kind of cause.
          returned: always
          type: str
      description: Why the task changed, or would change, something. Empty when it
        is ok.
      elements: dict
      returned: always
      type: list
    statusFile:
      description: The progress file, if any.
      returned: always
      type: str
    steps:
      contains:
        action:
          description: What kind of write it is, such as upgrade, keep or record.
          returned: always
          type: str
        cleanUp:
          description: Whether it follows the others even if they fail.
          returned: always
          type: bool
        component:
          description: The component that it belongs to, or empty.
          returned: always
          type: str
        deletes:
          description: The objects that it deletes, with the data that Kubernetes
            deletes in turn.
          elements: str
          returned: always
          type: list
        targets:
          description: What it writes.
          elements: str
          returned: always
          type: list
      description: Every write of the task, in order. Check mode lists the same.
      elements: dict
      returned: always
      type: list
      version_added: 1.0.0
    version:
      description: The version of zarf that the module is built on.
      returned: always
      type: str
  description: What the module found and did.
  returned: always
  type: dict
"""
