# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_update_creds. The action plugin runs the module's program.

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
- Changes the credentials of zarf's registry, git server or agent, unless they already
  hold. A password that the task leaves out is kept; rotate asks for new ones.
- 'New passwords are saved in the cluster before they are applied, and an update that
  failed midway is finished by the next run. Pull Secrets follow, and init tasks that
  name no old password stay ok. No password is returned: read them with zarf_state_info.'
- For an external registry or git server, the module changes what zarf and its pull
  Secrets log in with, and not the server's accounts.
- Check mode writes nothing. With --diff it shows which settings would change, with
  passwords masked.
module: zarf_update_creds
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/credentials.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  agent_tls_ca:
    description: The PEM file of the authority that signed agent_tls_cert.
    type: path
  agent_tls_cert:
    description: The PEM file of the agent's certificate, for the name agent-hook.zarf.svc.
      Unset, zarf generates one.
    type: path
  agent_tls_key:
    description: The PEM file of that certificate's private key.
    type: path
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  force:
    default: false
    description: Run zarf even when the credentials hold. Passwords are kept; an agent
      certificate that zarf generated is replaced.
    type: bool
  force_conflicts:
    description: 'For the registry and the agent: take back fields of their objects
      that someone else now owns, as after kubectl edit.'
    type: bool
  git_pull_password:
    description: The password of the user that pulls repositories. Unset, the stored
      one is kept, unless one user both pushes and pulls. Masked in all output.
    type: str
  git_pull_username:
    description: The user that pulls repositories.
    type: str
  git_push_password:
    description: The password of the user that pushes repositories. Unset, the stored
      one is kept. Masked in all output.
    type: str
  git_push_username:
    description: The user that pushes repositories. The users of zarf's own server
      cannot be renamed.
    type: str
  git_url:
    description: The address of an external git server. No repository is copied to
      a new one.
    type: str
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
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  recover_pending:
    default: false
    description: Mark the service's Helm release as failed if something other than
      this module left it pending. Be sure that no other Helm or zarf is working on
      it.
    type: bool
  registry_pull_password:
    description: The password of the user that pulls images. Unset, the stored one
      is kept, unless one user both pushes and pulls. Masked in all output.
    type: str
  registry_pull_username:
    description: The user that pulls images.
    type: str
  registry_push_password:
    description: The password of the user that pushes images. Unset, the stored one
      is kept. Masked in all output.
    type: str
  registry_push_username:
    description: The user that pushes images.
    type: str
  registry_url:
    description: The registry's address, as host:port with an optional path. No image
      is copied to a new one.
    type: str
  renew_before:
    description: 'For the agent: renew a certificate that ends within this time, such
      as 30d. Unset, only one that has ended is renewed.'
    type: str
  rotate:
    default: false
    description: Generate each password that the task leaves out, or a new certificate
      for the agent. The task then changes on every run. It is for zarf's own registry
      and git server, not external ones.
    type: bool
  service:
    choices:
    - registry
    - git
    - agent
    description: Whose credentials to update.
    required: true
    type: str
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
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
short_description: Change the credentials of zarf's registry, git server or agent
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Set the registry's push password, and keep the pull password
  airgap.zarf.zarf_update_creds:
    service: registry
    registry_push_password: "{{ vault_registry_password }}"

- name: Generate new passwords for the git server
  airgap.zarf.zarf_update_creds:
    service: git
    rotate: true

- name: Renew the agent's certificate in its last month
  airgap.zarf.zarf_update_creds:
    service: agent
    renew_before: 30d
"""

RETURN = r"""
zarf:
  contains:
    certificateEnd:
      description: For the agent, when the stored certificate ends, in RFC 3339.
      returned: always
      type: str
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
    service:
      description: The service.
      returned: always
      type: str
    statusFile:
      description: The progress file, if any.
      returned: always
      type: str
    updated:
      description: The settings that get a new value, by the names of their parameters.
      elements: str
      returned: always
      type: list
    version:
      description: The version of zarf that the module is built on.
      returned: always
      type: str
  description: What the module found and did.
  returned: always
  type: dict
"""
