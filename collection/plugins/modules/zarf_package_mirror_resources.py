# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_mirror_resources. The action plugin runs the module's program.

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
- Pushes a package's images to a registry and its git repositories to a git server,
  and deploys nothing.
- It compares image digests and git refs with the target first, and is ok when they
  are all there. A branch that is ahead of the package's is in order. What a push
  cannot repair, such as a branch that has diverged, is a warning. If such a branch
  would fail the push of other refs, the task is refused before any write.
- With registry_url and git_url it needs no cluster. Without them, the servers and
  their logins come from the cluster's zarf state.
module: zarf_package_mirror_resources
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/transfer.md).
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
    description: The components to mirror, as a list or separated by commas. Names
      may be globs, and a leading - excludes. Unset, all of them, optional ones too.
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
    description: Push even when everything is there.
    type: bool
  git_push_password:
    description: The password or token of git_push_username. Masked in all output.
    type: str
  git_push_username:
    description: The login for git_url, which also owns the repositories. Unset, zarf-git-user.
    type: str
  git_url:
    description: The git server to push to, as an http:// or https:// URL. It must
      create a repository on its first push. Unset, the server and login in the cluster's
      zarf state.
    type: str
  images:
    description: true mirrors only the images, and false only the repositories. With
      neither images nor repos, both are mirrored.
    type: bool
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
  no_img_checksum:
    description: Push each image under its own tag only, without the -zarf- tag that
      zarf's agent looks for.
    type: bool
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
    description: 'The package: a path on the host (a tarball, or the .part000 of split
      parts), a store''s source, or an oci://, https:// or http:// address.'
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
  registry_push_password:
    description: The password of registry_push_username. Masked in all output.
    type: str
  registry_push_username:
    description: The login for registry_url. Unset, zarf-push.
    type: str
  registry_url:
    description: The registry to push to, as host:port with an optional path. Unset,
      the registry and login in the cluster's zarf state.
    type: str
  repos:
    description: true mirrors only the git repositories, and false only the images.
    type: bool
  retries:
    description: How many times each push is tried, and how many times the module
      repeats a request of its own after a 429 or a 5xx. Unset, 3 and 5.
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
  verify_layers:
    default: false
    description: Ask the registry itself for each layer, in each repository that has
      it. Otherwise the task reads the volume of zarf's own registry where it may,
      and asks any other registry once for each distinct layer. Either way, it pushes
      again what the registry has lost.
    type: bool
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
short_description: Push a zarf package's images and git repositories, unless they
  are there
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Mirror a package's images and repositories, with no cluster
  airgap.zarf.zarf_package_mirror_resources:
    package: "{{ package_file }}"
    registry_url: "{{ registry }}/mirror"
    registry_push_username: "{{ registry_user }}"
    registry_push_password: "{{ registry_password }}"
    ca_file: "{{ registry_ca }}"
    git_url: "{{ git_server }}"
    git_push_username: "{{ git_user }}"
    git_push_password: "{{ git_password }}"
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
    imagesPushed:
      description: The images that were missing or different at the target, and are
        now there. Empty in check mode.
      elements: str
      returned: always
      type: list
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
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
    reposPushed:
      description: The repositories of which a branch or tag was missing or behind
        at the target, and is now there. Empty in check mode.
      elements: str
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
  description: What the module found and did.
  returned: always
  type: dict
"""
