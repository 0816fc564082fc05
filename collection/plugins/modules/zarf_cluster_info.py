# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_cluster_info. The action plugin runs the module's program.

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
- Reads what prerequisites are judged against. It changes nothing, runs in check mode,
  and needs no init.
module: zarf_cluster_info
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints.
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
short_description: Read a cluster's version, CRDs, storage classes and workloads
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Read the cluster
  airgap.zarf.zarf_cluster_info:
    kubeconfig: /etc/rancher/rke2/rke2.yaml
  register: cluster

- name: Insist on a default StorageClass
  ansible.builtin.assert:
    that: cluster.default_storage_class != ""
"""

RETURN = r"""
crds:
  description: The names of the CustomResourceDefinitions, sorted.
  elements: str
  returned: always
  type: list
default_storage_class:
  description: The name of the first default StorageClass, or empty.
  returned: always
  type: str
deployments:
  contains:
    available:
      description: How many replicas are available.
      returned: always
      type: int
    name:
      description: Its name.
      returned: always
      type: str
    namespace:
      description: Its namespace.
      returned: always
      type: str
    ready:
      description: How many replicas are ready.
      returned: always
      type: int
    version:
      description: Its app.kubernetes.io/version label, or empty.
      returned: always
      type: str
  description: The Deployments of all namespaces.
  elements: dict
  returned: always
  type: list
kubernetes_semver:
  description: The three numbers of that version.
  returned: always
  type: str
kubernetes_version:
  description: The API server's version as it reports it, such as v1.31.2+k3s1.
  returned: always
  type: str
query:
  description: 'On failure, what could not be read: version, crds, storage_classes,
    deployments or statefulsets.'
  returned: when it applies
  type: str
statefulsets:
  contains:
    available:
      description: How many replicas are available.
      returned: always
      type: int
    name:
      description: Its name.
      returned: always
      type: str
    namespace:
      description: Its namespace.
      returned: always
      type: str
    ready:
      description: How many replicas are ready.
      returned: always
      type: int
    version:
      description: Its app.kubernetes.io/version label, or empty.
      returned: always
      type: str
  description: The StatefulSets of all namespaces.
  elements: dict
  returned: always
  type: list
storage_classes:
  contains:
    default:
      description: Whether it is annotated as a default.
      returned: always
      type: bool
    name:
      description: Its name.
      returned: always
      type: str
    provisioner:
      description: Its provisioner.
      returned: always
      type: str
  description: The StorageClasses, by name.
  elements: dict
  returned: always
  type: list
"""
