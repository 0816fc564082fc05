# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_rollout_report. The action plugin runs the module's program.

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
- Part of the playbook airgap.zarf.rollout, and not meant for other playbooks. It
  takes what the sites registered from zarf_rollout_site, decides which go next or
  that the rollout halts, and leaves rollout.json and rollout.html in a folder. It
  reaches no cluster, and succeeds whatever became of the sites.
- In check mode it starts no wave. It still writes the report, and beside it the fleet's
  plan, as rollout.plan.
module: zarf_rollout_report
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/rollout.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  answers:
    description: 'For each host, a list of what it registered: its preview at first,
      and then the steps of its wave.'
    required: true
    type: dict
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  dest:
    description: The folder for the files, which only their owner can read. It is
      made if it is missing.
    required: true
    type: path
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  groups:
    description: The inventory's groups.
    type: dict
  hosts:
    description: The sites, in the inventory's order.
    elements: str
    required: true
    type: list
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
  state:
    description: After a wave, the state that the last call returned.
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
short_description: Choose the next wave of a rollout, and write its report
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Report on one site's preview
  airgap.zarf.zarf_rollout_report:
    dest: /var/lib/zarf-rollout
    hosts: [north]
    answers:
      north: ["{{ site | combine({'step': 'preview', 'variables': {}}) }}"]
  delegate_to: localhost
"""

RETURN = r"""
findings:
  description: For each host that has failed or has not finished, one line that says
    why.
  returned: always
  type: dict
gates:
  description: The gates of the sites with something to do.
  elements: str
  returned: always
  type: list
halt:
  description: Why the rollout has halted, or empty.
  returned: always
  type: str
html_file:
  description: The path of rollout.html.
  returned: always
  type: str
json_file:
  description: The path of rollout.json.
  returned: always
  type: str
orders:
  description: For each host of that wave, its order.
  returned: always
  type: dict
plan_file:
  description: The path of the plan that check mode wrote, or empty.
  returned: always
  type: str
state:
  description: The rollout so far, for the next call.
  returned: always
  type: str
wave:
  description: The number of the wave that is next, or 0 if none is.
  returned: always
  type: int
waves_left:
  description: How many waves have a site with something to do.
  returned: always
  type: int
"""
