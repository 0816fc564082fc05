# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_kubectl. The action plugin runs the module's program.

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
- Runs the kubectl that zarf carries, with no kubectl or zarf installed. No shell,
  plugin or kuberc file is involved.
- Commands that only read are ok, and run in check mode. So is any command with its
  own --dry-run or --local.
- apply, create, delete, patch, label, annotate, scale, taint, cordon and uncordon
  are changed only if an object is different afterwards. Check mode predicts that
  by a server dry run, and diff mode shows it, with the values of Secrets hidden.
- Any other command is always changed, with changedSignal unknown, and is skipped
  in check mode.
- The task fails when kubectl does, as for create when the object exists, or delete
  without --ignore-not-found when it does not. What kubectl prints is returned as
  it is, so use no_log on a task that asks it for a Secret.
module: zarf_kubectl
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints.
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  args:
    description: kubectl's arguments, one to an item. Tokens, passwords and --from-literal
      values are masked in the reported command.
    elements: str
    required: true
    type: list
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
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  stdin:
    description: kubectl's standard input, such as the manifest for --filename=-.
      A mapping is sent as JSON.
    type: str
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
short_description: Run kubectl, and report whether anything changed
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Apply a manifest
  airgap.zarf.zarf_kubectl:
    args: [apply, --filename=-]
    stdin: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant

- name: Label it
  airgap.zarf.zarf_kubectl:
    args: [label, namespace, tenant, tier=gold, --overwrite]

- name: Find namespaces by label, as data
  airgap.zarf.zarf_kubectl:
    args: [get, namespaces, -l, tier=gold, -o, json]
  register: gold

- name: Remove it
  airgap.zarf.zarf_kubectl:
    args: [delete, namespace, tenant, --ignore-not-found]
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
    data:
      description: 'With -o json, the parsed output: a list if kubectl printed several
        objects. Otherwise null.'
      returned: always
      type: raw
    directory:
      description: The working directory.
      returned: always
      type: str
    exitCode:
      description: kubectl's exit status, or -1 if it did not run to its end.
      returned: always
      type: int
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
    output:
      description: kubectl's standard output, without its final line breaks.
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
    statusFile:
      description: The progress file, if any.
      returned: always
      type: str
    stderr:
      description: kubectl's standard error.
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
