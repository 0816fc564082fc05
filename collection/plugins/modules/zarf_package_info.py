# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_info. The action plugin runs the module's program.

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
- Lists what zarf package list would. It changes nothing, runs in check mode, and
  needs no init.
- zarf records a package before it has deployed it, so after a failed upgrade its
  version is the one that was tried. Each entry's running_version says what really
  runs, and its history lists the last ten deploys.
module: zarf_package_info
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/upgrade.md).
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
  namespace:
    description: With package, the namespace override that it was deployed with.
    type: str
  package:
    description: List only the package of this name, and also return its history and
      running_version at the top level.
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
short_description: List the zarf packages deployed to a cluster
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: List the deployed packages
  airgap.zarf.zarf_package_info:
  register: deployed

- name: Show their versions
  ansible.builtin.debug:
    msg: "{{ deployed.packages | items2dict(key_name='package', value_name='version') }}"
"""

RETURN = r"""
history:
  contains:
    action:
      description: deploy, prune or rollback; or found, for a deploy that was made
        without these modules or before they kept a history.
      returned: always
      type: str
    changed_inputs:
      description: The names of the variables, values and overrides that differed
        from the deploy before.
      elements: str
      returned: always
      type: list
    components:
      description: The components that it ran, or set out to.
      elements: str
      returned: always
      type: list
    identity:
      description: The SHA-256 of the built zarf.yaml. Empty for a deploy with the
        zarf command line.
      returned: always
      type: str
    number:
      description: Counts the package's deploys from 1.
      returned: always
      type: int
    outcome:
      description: succeeded, failed, rolled-back, or unfinished for a run that is
        still going, or was stopped and not run again.
      returned: always
      type: str
    revisions:
      description: The revision that it left each Helm release at, by namespace/name.
      returned: always
      type: dict
    source:
      description: The package's path or address, with no password or query.
      returned: always
      type: str
    time:
      description: When it began, or was found, in UTC by the clock of the task's
        host.
      returned: always
      type: str
    version:
      description: The package's own version.
      returned: always
      type: str
  description: With package, that package's history, even if its first deploy was
    rolled back. Otherwise empty.
  elements: dict
  returned: always
  type: list
packages:
  contains:
    component_versions:
      description: The version that each component runs, which is empty for one that
        is between two.
      returned: always
      type: dict
    components:
      description: The names of its recorded components.
      elements: str
      returned: always
      type: list
    connectivity:
      description: airgap or connected.
      returned: always
      type: str
    history:
      contains:
        action:
          description: deploy, prune or rollback; or found, for a deploy that was
            made without these modules or before they kept a history.
          returned: always
          type: str
        changed_inputs:
          description: The names of the variables, values and overrides that differed
            from the deploy before.
          elements: str
          returned: always
          type: list
        components:
          description: The components that it ran, or set out to.
          elements: str
          returned: always
          type: list
        identity:
          description: The SHA-256 of the built zarf.yaml. Empty for a deploy with
            the zarf command line.
          returned: always
          type: str
        number:
          description: Counts the package's deploys from 1.
          returned: always
          type: int
        outcome:
          description: succeeded, failed, rolled-back, or unfinished for a run that
            is still going, or was stopped and not run again.
          returned: always
          type: str
        revisions:
          description: The revision that it left each Helm release at, by namespace/name.
          returned: always
          type: dict
        source:
          description: The package's path or address, with no password or query.
          returned: always
          type: str
        time:
          description: When it began, or was found, in UTC by the clock of the task's
            host.
          returned: always
          type: str
        version:
          description: The package's own version.
          returned: always
          type: str
      description: Its last ten deploys, newest first.
      elements: dict
      returned: always
      type: list
    namespaceOverride:
      description: The namespace that it was deployed into in place of its own, or
        empty.
      returned: always
      type: str
    package:
      description: The package's name.
      returned: always
      type: str
    running_version:
      description: The version that really runs. It differs from version after a failed
        upgrade. While the components disagree, it is the last version that was deployed
        whole, or empty if there is none.
      returned: always
      type: str
    unfinished:
      description: Those of its components whose last deploy or removal failed or
        has not ended.
      elements: str
      returned: always
      type: list
    version:
      description: Its version.
      returned: always
      type: str
  description: The deployed packages, by name.
  elements: dict
  returned: always
  type: list
running_version:
  description: With package, that package's running_version. Otherwise empty.
  returned: always
  type: str
"""
