# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_audit_report. The action plugin runs the module's program.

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
- Takes what each host registered from zarf_stack in check mode, with diff, check_health
  and check_cluster, and leaves audit.json and audit.html in a folder. It reaches
  no cluster. The playbook airgap.zarf.audit does all of this for an inventory.
- 'The task succeeds whatever the clusters'' state, and passed says whether all is
  well. A cluster that could not be checked never passes. In check mode it writes
  nothing, so give the task check_mode: false to get a report from a run with --check.'
module: zarf_audit_report
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/audit.md).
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
  dest:
    description: The folder for audit.json and audit.html, which only their owner
      can read. It is made if it is missing.
    required: true
    type: path
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  find:
    description: What the tasks were given as find. A cluster that was asked anything
      else is unknown.
    type: raw
    version_added: 1.0.0
  fleet:
    description: The names of all the clusters, where hosts are only some of them.
      The others keep their entries in the report that is in dest.
    elements: str
    type: list
    version_added: 1.0.0
  hosts:
    description: The clusters' names.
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
  require_health:
    default: true
    description: Whether a cluster that matches its stack but has an unhealthy package,
      or a critical finding, fails the audit.
    type: bool
  results:
    description: For each of hosts, in the same order, the registered result of its
      zarf_stack task.
    elements: raw
    required: true
    type: list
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
short_description: Write a fleet's audit as JSON and as one web page
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Report on what the hosts have registered as checked
  airgap.zarf.zarf_audit_report:
    dest: /var/lib/zarf-audit
    hosts: "{{ ansible_play_hosts_all }}"
    results: "{{ ansible_play_hosts_all | map('extract', hostvars) | map(attribute='checked', default={}) | list }}"
  delegate_to: localhost
  run_once: true
  check_mode: false
  register: audit
  failed_when: audit is failed or not audit.passed
"""

RETURN = r"""
find:
  contains:
    asked:
      description: The items of find, each in one line.
      elements: str
      returned: always
      type: list
    clean:
      description: The hosts where no image matches.
      elements: str
      returned: always
      type: list
    found:
      description: The hosts where an image matches.
      elements: str
      returned: always
      type: list
    unknown:
      description: The other hosts that could not be checked, or that have an image
        which could not.
      elements: str
      returned: always
      type: list
  description: The whole fleet's answer to find. Null if nothing was asked.
  returned: always
  type: dict
  version_added: 1.0.0
findings:
  description: For each that did not pass, one line that says why.
  returned: always
  type: dict
html_file:
  description: The path of audit.html.
  returned: always
  type: str
json_file:
  description: The path of audit.json.
  returned: always
  type: str
passed:
  description: Whether every one of hosts was checked, and matches its stack.
  returned: always
  type: bool
summary:
  description: How many of them are ok, unhealthy, differs, failed and unchecked.
  returned: always
  type: dict
"""
