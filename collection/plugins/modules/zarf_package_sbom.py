# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_sbom. The action plugin runs the module's program.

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
- 'Writes the software bills of materials (SBOMs) that a package was built with to
  a folder on the host: a JSON file in Syft''s format for each image and for each
  component with files, and a page that shows it in a browser. It needs no cluster,
  and unpacks no image.'
- With formats, it writes them as CycloneDX or SPDX too. A converted file takes its
  time from the package's build and its identifier from its own content, so the same
  package always gives the same file.
- The package's signature and the SBOMs' checksum are verified before anything is
  written. A file that is current is left alone, any other is replaced atomically,
  and nothing else in the folder is touched. The task is changed only when it writes
  a file. A file in the way that this module did not write is kept, with .kept after
  its name.
- A package that was built with --skip-sbom is an error. One with no images and no
  files has nothing to describe, and is ok with a warning.
- Of a UDS bundle it writes each package's SBOMs to a subfolder with that package's
  name.
module: zarf_package_sbom
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/sboms.md).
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
  dest:
    description: The folder on the host in which to write the files. It is made if
      it is missing. Give each package its own, since two may use one file name.
    required: true
    type: path
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  formats:
    choices:
    - syft
    - cyclonedx
    - spdx
    default:
    - syft
    description: The formats to write. syft is the package's own files, with their
      pages for a browser. cyclonedx is CycloneDX 1.6 and spdx is SPDX 2.3, both as
      JSON.
    elements: str
    type: list
    version_added: 1.0.0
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
  package:
    description: 'The package or UDS bundle: a tarball or the first of its split parts
      on the host, a store''s source, an oci:// reference, or an https:// address
      with shasum.'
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
  retries:
    description: How many times a request is repeated after the server answers 429
      or 5xx. Unset, 5.
    type: int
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
short_description: Write a zarf package's SBOMs to a folder
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Write the SBOMs of a signed package
  airgap.zarf.zarf_package_sbom:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    public_key: /etc/zarf/release.pub
    dest: /srv/sboms/shop
  register: shop

- name: List those that a scanner can read
  ansible.builtin.debug:
    msg: "{{ shop.files | select('search', '[.]json$') | list }}"

- name: Write them as CycloneDX and SPDX
  airgap.zarf.zarf_package_sbom:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    public_key: /etc/zarf/release.pub
    dest: /srv/sboms/shop
    formats: [cyclonedx, spdx]
"""

RETURN = r"""
files:
  description: The absolute path of each of the package's SBOM files, sorted, whether
    or not this run wrote it. In check mode, the paths that they would have.
  elements: str
  returned: always
  type: list
written:
  description: Those of them that this run wrote, or in check mode would write.
  elements: str
  returned: always
  type: list
"""
