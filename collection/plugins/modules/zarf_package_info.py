# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
"""The documentation of zarf_package_info. The action plugin runs the module's program."""

from __future__ import annotations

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
- zarf records a package before it has deployed it, so look at each entry's unfinished
  too.
module: zarf_package_info
notes:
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
    description: The path of a kubeconfig on the host, or a kubeconfig as a mapping.
      Unset, the K8S_AUTH_* variables apply, then KUBECONFIG (which may be a list),
      then ~/.kube/config.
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
  tmpdir:
    description: Where the run keeps its private temporary folder. A deploy needs
      room there for the unpacked package. Unset, TMPDIR or /tmp.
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
packages:
  contains:
    components:
      description: The names of its recorded components.
      elements: str
      returned: always
      type: list
    connectivity:
      description: airgap or connected.
      returned: always
      type: str
    namespaceOverride:
      description: The namespace that it was deployed into in place of its own, or
        empty.
      returned: always
      type: str
    package:
      description: The package's name.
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
"""
