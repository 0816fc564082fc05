# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_shipment. The action plugin runs the module's program.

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
- Writes a folder that carries packages and UDS bundles across the gap, for zarf_store
  to import. It needs no cluster.
- The shipment holds each blob once, and leaves out what the sites' holdings list,
  so an update is about as large as what is new in it. From a registry only that is
  downloaded. The site still gets the publisher's own signed package.
- A manifest lists the packages, their images and every file's checksum, and signing_key
  signs it. A folder that holds the wanted shipment is ok, and none of its content
  is read. No file that this module did not write is ever deleted.
module: zarf_shipment
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/across-the-gap.md).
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
    description: The shipment's folder on the host. It is made if it is missing. An
      earlier shipment there is replaced once the new one is whole, and no other file
      is touched.
    required: true
    type: path
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  holdings:
    description: 'Files on the host that say what the sites have: each the holdings_dest
      of a zarf_store, or an earlier shipment''s folder or shipment.json. What all
      of them hold is left out. Unset, everything is shipped.'
    elements: path
    type: list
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
    description: The packages and bundles to ship, each as a path or an address, or
      as a mapping. The task's public_key is demanded of each.
    elements: raw
    required: true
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
  signing_key:
    description: The private key that signs the manifest, as a path on the host, PEM
      text, or a key URI that cosign knows. Masked in all output.
    type: path
  signing_key_password:
    description: The password of signing_key. Unset, COSIGN_PASSWORD, or else none.
      Masked in all output.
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
  volume_size:
    default: 4GB
    description: The most that any file of the shipment may hold, such as 10MB, 650MiB
      or a number of bytes. The default fits FAT32.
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
short_description: Pack what a site lacks of some packages, to cross the gap
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Ship what two sites lack, in files that fit a CD
  airgap.zarf.zarf_shipment:
    packages:
      - oci://registry.example.com/packages/shop:1.1.0
      - path: /srv/zarf/zarf-init-amd64-v0.84.0.tar.zst
        verify: never
    public_key: /srv/zarf/publisher.pub
    holdings: [/srv/zarf/north.txt, /srv/zarf/south.txt]
    dest: /srv/zarf/outbound/update
    volume_size: 650MB
    signing_key: /srv/zarf/shipper.key
    signing_key_password: "{{ shipper_password }}"
  register: shipment

- name: Show what must be carried
  ansible.builtin.debug:
    var: shipment.zarf.volumes
"""

RETURN = r"""
zarf:
  contains:
    bytes:
      description: The size of the volumes together.
      returned: always
      type: int
    bytesOmitted:
      description: The size of the files that are left out because the sites hold
        them.
      returned: always
      type: int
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
    manifest:
      description: The absolute path of the shipment's manifest, which lists its packages,
        images, sizes and checksums.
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
    packages:
      contains:
        architecture:
          description: The architecture that it is built for.
          returned: always
          type: str
        bytes:
          description: The size of all its files.
          returned: always
          type: int
        bytesShipped:
          description: The size of those in the volumes, before compression.
          returned: always
          type: int
        identity:
          description: The SHA-256 of its zarf.yaml or uds-bundle.yaml.
          returned: always
          type: str
        images:
          description: Its images, each with its digest.
          elements: str
          returned: always
          type: list
        kind:
          description: package, init or bundle.
          returned: always
          type: str
        name:
          description: Its name.
          returned: always
          type: str
        version:
          description: Its version, or empty.
          returned: always
          type: str
      description: The shipment's packages and bundles, by name.
      elements: dict
      returned: always
      type: list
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
    version:
      description: The version of zarf that the module is built on.
      returned: always
      type: str
    volumes:
      description: The absolute path of each volume, whether or not this run wrote
        it. In check mode, the paths that they would have. Empty if the sites hold
        everything.
      elements: str
      returned: always
      type: list
  description: What the module found and did.
  returned: always
  type: dict
"""
