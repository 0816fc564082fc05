# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_image_info. The action plugin runs the module's program.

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
- Lists the images of all pods, and of all workloads that would start one, each under
  the name that it had before zarf's agent rewrote it. It changes nothing, runs in
  check mode, and needs no init.
- Given sboms, it joins them to the images by digest. find then says which images
  hold a library, or have a name. An image with no SBOM, or with a version that cannot
  be compared, is unknown and never clean. The task succeeds whatever it finds, and
  status has the answer.
module: zarf_image_info
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/find.md).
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
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  find:
    description: A list of what to look for. Each is an image pattern such as nginx:1.*,
      a package URL with any range of versions after it, such as pkg:npm/lodash <
      4.17.21, or a mapping with purl and version, or with image.
    type: raw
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
  sboms:
    description: 'Where the SBOMs are: packages, UDS bundles, stores, files in Syft''s
      JSON format, or folders of any of those. Each is a path or an address, or a
      mapping with path.'
    elements: raw
    suboptions:
      architecture:
        description: Its architecture, in place of the task's.
        type: str
      path:
        description: Its path on the host, or its address.
        required: true
        type: path
      public_key:
        description: The key that must have signed it, in place of the task's.
        type: path
      shasum:
        description: Its SHA-256, which an https:// address needs.
        type: str
      verify:
        choices:
        - never
        - if-possible
        - always
        description: When to verify its signature, in place of the task's verify.
        type: str
    type: list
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
short_description: List the images that a cluster runs, and find a library in them
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Look for an old log4j
  airgap.zarf.zarf_image_info:
    sboms: [/srv/zarf]
    find:
      - pkg:maven/org.apache.logging.log4j/log4j-core < 2.17
  register: search

- name: Insist that no image holds it
  ansible.builtin.assert:
    that: search.found == []
"""

RETURN = r"""
found:
  description: The references of the images in which something was found.
  elements: str
  returned: always
  type: list
images:
  contains:
    digest:
      description: The digest that a node reports, or with no pod, the one that a
        pod would get. Empty if that is not known.
      returned: always
      type: str
    matches:
      contains:
        find:
          description: The item of find.
          returned: always
          type: str
        name:
          description: The library's name. Empty for an image pattern, as are the
            next three.
          returned: always
          type: str
        paths:
          description: Where it is in the image.
          elements: str
          returned: always
          type: list
        purl:
          description: Its package URL.
          returned: always
          type: str
        version:
          description: Its version.
          returned: always
          type: str
      description: What was found.
      elements: dict
      returned: always
      type: list
    packages:
      description: The names of the packages that brought it. Empty if none did.
      elements: str
      returned: always
      type: list
    reason:
      description: Why its status is unknown, and the cure.
      returned: always
      type: str
    reference:
      description: Its full name as its package or workload gives it, before zarf's
        agent has rewritten it.
      returned: always
      type: str
    running:
      description: Whether a pod that uses it is running now.
      returned: always
      type: bool
    sboms:
      description: The packages and files whose SBOMs describe it.
      elements: str
      returned: always
      type: list
    status:
      description: 'With find: found, clean or unknown. With sboms alone: described
        or unknown. Otherwise empty.'
      returned: always
      type: str
    workloads:
      contains:
        containers:
          description: The containers and volumes that use the image.
          elements: str
          returned: always
          type: list
        kind:
          description: Its kind, such as Deployment, CronJob or Pod.
          returned: always
          type: str
        name:
          description: Its name.
          returned: always
          type: str
        namespace:
          description: Its namespace.
          returned: always
          type: str
        pods:
          description: How many of its pods run with the image now.
          returned: always
          type: int
      description: What uses it.
      elements: dict
      returned: always
      type: list
  description: The images, by name. A name whose pods run two digests is listed twice.
  elements: dict
  returned: always
  type: list
status:
  description: 'With find: found if any image is, or else unknown if any is, or else
    clean. Otherwise empty.'
  returned: always
  type: str
unknown:
  description: The references of the images whose status is unknown.
  elements: str
  returned: always
  type: list
"""
