# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_stack_info. The action plugin runs the module's program.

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
- Lists a stack's last ten runs that changed something, and says at which it stands.
  Without name, it lists the stacks that have a history. It changes nothing, runs
  in check mode, and needs no init.
module: zarf_stack_info
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/history.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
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
  name:
    description: The stack's name, as its zarf_stack task has it.
    type: str
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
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
short_description: Read the history of a named stack
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Read the platform's history
  airgap.zarf.zarf_stack_info:
    name: platform
  register: platform

- name: Show the releases to which it can return
  ansible.builtin.debug:
    msg: "{{ platform.history | selectattr('outcome', 'eq', 'succeeded') | map(attribute='label') }}"
"""

RETURN = r"""
exists:
  description: With name, whether that stack has a history.
  returned: always
  type: bool
history:
  contains:
    action:
      description: deploy or rollback; or found, for a state that no run in the history
        has left.
      returned: always
      type: str
    kubernetes_user:
      description: Who the cluster took that to be, or empty if it does not say.
      returned: always
      type: str
    label:
      description: The task's label. A rollback has that of the run to which it returned.
      returned: always
      type: str
    later_labels:
      description: The labels of later tasks that found nothing to change, the latest
        last.
      elements: str
      returned: always
      type: list
    number:
      description: Counts the stack's runs from 1.
      returned: always
      type: int
    outcome:
      description: succeeded, failed, rolled-back, or unfinished for a run that is
        still going or was stopped.
      returned: always
      type: str
    packages:
      contains:
        deploy:
          description: That deploy's number in the package's own history, or 0 if
            it has none.
          returned: always
          type: int
        identity:
          description: The identity of that build. Empty if the zarf command line
            deployed it.
          returned: always
          type: str
        name:
          description: The package's name.
          returned: always
          type: str
        namespace:
          description: The namespace that overrides the package's own, or empty.
          returned: always
          type: str
        version:
          description: The version at which the run left it. If the run did not succeed,
            the last that was tried.
          returned: always
          type: str
      description: Each of the stack's packages, changed by the run or not. Empty
        for a run that is unfinished.
      elements: dict
      returned: always
      type: list
    partial:
      description: Whether the task left packages out, as with only or skip.
      returned: always
      type: bool
    plan_digest:
      description: The digest of its plan, or empty if a package could not be planned
        beforehand.
      returned: always
      type: str
    previous:
      description: 'The to_number that takes it back: 0 if there was nothing before,
        and null if there is no way back.'
      returned: always
      type: int
    returned_to:
      description: For a rollback, the number of the run to which it returned. Otherwise
        null.
      returned: always
      type: int
    time:
      description: When it began, or was found, in UTC by the clock of the task's
        host.
      returned: always
      type: str
    user:
      description: Who ran it, as login@host. Under sudo it is the login that called
        sudo.
      returned: always
      type: str
  description: With name, that stack's last ten runs, newest first. Otherwise empty.
  elements: dict
  returned: always
  type: list
label:
  description: The label at which it stands, or empty.
  returned: always
  type: str
number:
  description: The run at which the stack stands. 0 if it stands at none, as after
    a run that stopped halfway.
  returned: always
  type: int
outcome:
  description: The outcome of its newest run, or empty if it has had none.
  returned: always
  type: str
previous:
  description: 'The to_number with which zarf_stack_rollback takes this release back:
    0 if there was nothing before it, and null if there is nothing to take back.'
  returned: always
  type: int
stacks:
  contains:
    label:
      description: The label at which it stands, or empty.
      returned: always
      type: str
    name:
      description: The stack's name.
      returned: always
      type: str
    number:
      description: The run at which the stack stands. 0 if it stands at none, as after
        a run that stopped halfway.
      returned: always
      type: int
    outcome:
      description: The outcome of its newest run, or empty if it has had none.
      returned: always
      type: str
    previous:
      description: 'The to_number with which zarf_stack_rollback takes this release
        back: 0 if there was nothing before it, and null if there is nothing to take
        back.'
      returned: always
      type: int
  description: Every stack that has a history, by name. With name, only that one.
  elements: dict
  returned: always
  type: list
"""
