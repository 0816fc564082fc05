# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_health_info. The action plugin runs the module's program.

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
- Checks zarf's agent, registry and git server, the pull Secrets, and stuck Helm releases
  and locks. A sound cluster has no findings. What this user may not read is a finding
  too, with the severity unknown. It changes nothing and runs in check mode. It fails
  only if the cluster cannot be reached.
module: zarf_health_info
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/when-it-fails.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  ca_file:
    description: Certificate authorities to trust for an external registry or git
      server, beside the system's, as a path on the host (PEM or DER) or PEM text.
    type: path
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from an external registry or git server.
      Prefer ca_file.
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
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  plain_http:
    description: Allow an external registry that has no TLS.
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
  wrapper_binary:
    description: A copy of the module's program that is already on the host, to run
      in place of the collection's. Looked up on PATH unless it holds a slash.
    type: str
  zarf_binary:
    description: Accepted for playbooks that set it, and without effect, as zarf is
      built in.
    type: str
short_description: Find what is wrong with zarf itself, and the cure
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Check zarf
  airgap.zarf.zarf_health_info:
  register: health

- name: Stop if pods cannot start
  ansible.builtin.assert:
    that: health.worst != "critical"
    fail_msg: "{{ health.findings }}"
"""

RETURN = r"""
findings:
  contains:
    cure:
      description: What to do about it.
      returned: always
      type: str
    id:
      description: The kind of finding, such as agent-down. It does not change between
        releases.
      returned: always
      type: str
    problem:
      description: What is wrong.
      returned: always
      type: str
    severity:
      description: critical if pods cannot start or packages cannot deploy, warning
        if it will come to that, and unknown for what could not be checked.
      returned: always
      type: str
  description: What is wrong or could not be checked, the worst first. It is empty
    for a sound cluster.
  elements: dict
  returned: always
  type: list
unchecked:
  description: 'A sentence for each check that was not made: those of the findings
    whose severity is unknown, and those that no user could make on this cluster,
    such as that of an external registry''s disk.'
  elements: str
  returned: always
  type: list
worst:
  description: The severity of the first finding, or empty.
  returned: always
  type: str
"""
