# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_support_bundle. The action plugin runs the module's program.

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
- 'Writes one .tar.gz for an expert who cannot reach the cluster: the check-up''s
  findings, versions, zarf''s records, the histories, the state of unhealthy workloads
  and of zarf''s own, events, and the ends of logs. It is plain text with an index,
  so that someone can read it before it leaves the site.'
- It holds no Secret's data. The values of all Secrets are masked wherever they were
  printed, and where a namespace's Secrets cannot be read, its logs and messages are
  left out.
- 'It changes nothing in the cluster, and works on a broken one: what it cannot read,
  it lists, with a warning.'
- The task is ok if the bundle at dest already says the same, and otherwise replaces
  it in one step, with mode 0600. It replaces no other file. Check mode reads the
  cluster too, and writes nothing.
module: zarf_support_bundle
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/reference/support-bundle.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  ca_file:
    description: Certificate authorities to trust for an external registry or git
      server beside the system's, as a path on the host (PEM or DER) or PEM text.
    type: path
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  dest:
    description: The .tar.gz to write on the host, or a folder in which to write zarf-support-bundle.tar.gz.
      Missing folders are made. An earlier bundle is replaced, and any other file
      in the way fails the task.
    required: true
    type: path
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  insecure_skip_tls_verify:
    description: Have the check-up accept any TLS certificate from an external registry
      or git server. Prefer ca_file.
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
  log_lines:
    default: 500
    description: How many of each log's last lines to keep, up to 10000. A log is
      also limited to 256 KiB. With 0 the bundle has no logs.
    type: int
  namespaces:
    description: The namespaces whose workloads, events and logs are read, beside
      zarf's own. Unset, all.
    elements: str
    type: list
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  plain_http:
    description: Allow the check-up to reach an external registry that has no TLS.
    type: bool
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  timeout:
    default: 2m
    description: 'How long the cluster is read for: seconds, or a duration such as
      5m. One request may take a sixth of it. What has not been read by then is listed
      in the bundle.'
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
short_description: Pack a cluster's state, events and logs for an expert, without
  its secrets
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Write a support bundle
  airgap.zarf.zarf_support_bundle:
    dest: /srv/zarf/support/{{ inventory_hostname }}.tar.gz
  register: support

- name: Say what it lacks
  ansible.builtin.debug:
    var: support.zarf.unread

- name: Write one about the shop alone, with longer logs
  airgap.zarf.zarf_support_bundle:
    dest: /srv/zarf/support/shop.tar.gz
    namespaces: [shop]
    log_lines: 2000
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
    files:
      description: The files in the bundle, below its folder support-bundle.
      elements: str
      returned: always
      type: list
    findings:
      contains:
        cure:
          description: What to do about it.
          returned: always
          type: str
        id:
          description: The kind of finding, such as agent-down. It does not change
            between releases.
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
      description: What the check-up found, as zarf_health_info returns it.
      elements: dict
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
    path:
      description: The absolute path of the bundle. In check mode, the path that it
        would have.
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
    unread:
      description: A sentence for each thing that could not be read, or was left out
        because it could not be masked. The bundle's index has the same.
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
