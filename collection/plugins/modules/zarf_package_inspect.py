# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_inspect. The action plugin runs the module's program.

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
- Reads a package's zarf.yaml and verifies its signature, without unpacking its images.
  It changes nothing, runs in check mode, and needs a cluster only for the name of
  a deployed package.
- The definition has the v1alpha1 shape whichever schema the package was written in,
  and every component has a required key that means the same in both. The defaults
  of sensitive variables are masked, as are the defaults and constants whose names
  say that they are secret.
- Of a UDS bundle it returns the uds-bundle.yaml as definition, with the secrets in
  its overrides masked, and describes each of its packages under packages.
module: zarf_package_inspect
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
  components:
    description: 'The components parameter of the deploy to predict: names or globs,
      with a leading - to exclude. Unset, the default selection.'
    elements: str
    type: list
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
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
  namespace:
    description: For a deployed package, the namespace override that it was deployed
      with.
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
    description: The path of a package or a UDS bundle, its oci:// or https:// address,
      or the name of a deployed package.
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
short_description: Read a package's definition, and the components that a deploy would
  select
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: See what a deploy with the monitoring component would run
  airgap.zarf.zarf_package_inspect:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    components: [monitoring]
  register: shop

- name: Show it
  ansible.builtin.debug:
    var: shop.selected_components
"""

RETURN = r"""
components:
  contains:
    default:
      description: Whether a deploy includes it unless it is excluded.
      returned: always
      type: bool
    description:
      description: Its description.
      returned: always
      type: str
    name:
      description: Its name.
      returned: always
      type: str
    required:
      description: Whether every deploy includes it.
      returned: always
      type: bool
    selected:
      description: Whether it is among selected_components.
      returned: always
      type: bool
  description: All its components, in order.
  elements: dict
  returned: always
  type: list
definition:
  description: The package's zarf.yaml, or the bundle's uds-bundle.yaml.
  returned: always
  type: dict
package_architecture:
  description: The architecture that it is built for.
  returned: always
  type: str
package_documentation:
  description: The path of each of its documents, by key.
  returned: always
  type: dict
package_flavor:
  description: Its flavor, or empty.
  returned: always
  type: str
package_name:
  description: The package's name.
  returned: always
  type: str
package_type:
  description: init for an init package, bundle for a UDS bundle, else package.
  returned: always
  type: str
package_version:
  description: Its version, or empty.
  returned: always
  type: str
packages:
  contains:
    components:
      contains:
        default:
          description: Whether a deploy includes it unless it is excluded.
          returned: always
          type: bool
        description:
          description: Its description.
          returned: always
          type: str
        name:
          description: Its name.
          returned: always
          type: str
        required:
          description: Whether every deploy includes it.
          returned: always
          type: bool
        selected:
          description: Whether it is among selected_components.
          returned: always
          type: bool
      description: All its components, in order.
      elements: dict
      returned: always
      type: list
    definition:
      description: Its zarf.yaml.
      returned: always
      type: dict
    identity:
      description: The SHA-256 of its zarf.yaml.
      returned: always
      type: str
    images:
      description: The images that the bundle holds for it, each with its digest.
      elements: str
      returned: always
      type: list
    name:
      description: The name that the bundle gives it.
      returned: always
      type: str
    package_type:
      description: init for an init package, else package.
      returned: always
      type: str
    selected_components:
      description: The names of those that a deploy of the bundle would run.
      elements: str
      returned: always
      type: list
    signed:
      description: Whether it claims a signature.
      returned: always
      type: bool
    verified:
      description: Whether this task proved its own signature.
      returned: always
      type: bool
    version:
      description: Its version, or empty.
      returned: always
      type: str
  description: A bundle's packages, in order. Empty for a package.
  elements: dict
  returned: always
  type: list
  version_added: 1.0.0
selected_components:
  description: The names of the components that a deploy on this host would run, in
    order.
  elements: str
  returned: always
  type: list
signed:
  description: Whether it claims a signature.
  returned: always
  type: bool
verified:
  description: Whether this task proved the signature.
  returned: always
  type: bool
"""
