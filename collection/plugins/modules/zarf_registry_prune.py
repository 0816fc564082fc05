# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_registry_prune. The action plugin runs the module's program.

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
- Deletes the images that were pushed for old versions of packages and for removed
  packages, and then collects garbage in zarf's own registry, so that its disk shrinks.
- An image stays if a deployed package or a workload names it, if it belongs to one
  of a package's last keep_versions versions, if it matches keep, or if it is pinned
  by digest. So does every image that is not known to have been pushed for a package,
  such as a mirrored one, and every image that zarf does not rename.
- zarf's registry restarts twice, and serves pulls meanwhile. Deploys wait for the
  prune, and it waits for them.
- An external registry is pruned only if other_clusters names the other clusters that
  use it, or is an empty list. The task collects no garbage there.
- Check mode lists what would go, with the bytes that it would free. docs/reference/registry-prune.md
  has the rules.
module: zarf_registry_prune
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
  ca_file:
    description: Certificate authorities to trust for an external registry beside
      the system's, as a path on the host (PEM or DER) or PEM text.
    type: path
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from an external registry. Prefer ca_file.
    type: bool
  keep:
    description: Patterns of more images to keep, such as nginx, nginx:1.* or ghcr.io/acme/*.
      A * matches any text, slashes too. A pattern may leave out the tag, and the
      leading parts of a name.
    elements: str
    type: list
  keep_versions:
    default: 2
    description: How many versions of each deployed package keep their images, the
      running one included. A failed deploy does not count.
    type: int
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
  other_clusters:
    description: 'Every other cluster that uses the registry. What they run or keep
      for a rollback stays too, and one that cannot be read fails the task. An external
      registry is not pruned without this parameter: give [] if no other cluster uses
      it.'
    elements: dict
    suboptions:
      context:
        description: Its context in that kubeconfig. Unset, the current one.
        type: str
      kubeconfig:
        description: The path of its kubeconfig on the host, or the kubeconfig itself
          as a mapping, as text or in base64. Unset, the task's own.
        type: raw
    type: list
    version_added: 1.0.0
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
  timeout:
    default: 5m
    description: 'How long each of the two restarts of zarf''s registry may take,
      and how long its garbage collection may go without a sign of progress: seconds,
      or a duration such as 10m.'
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
short_description: Delete old images from zarf's registry, and free their space
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Keep the running version of each package and the one before it
  airgap.zarf.zarf_registry_prune:

- name: Keep only what runs, and every tag of the images that jobs start on demand
  airgap.zarf.zarf_registry_prune:
    keep_versions: 1
    keep:
      - ghcr.io/acme/jobs/*
      - postgres:15.*

- name: Prune an external registry that no other cluster uses
  airgap.zarf.zarf_registry_prune:
    other_clusters: []

- name: Prune one that two more clusters use
  airgap.zarf.zarf_registry_prune:
    other_clusters:
      - kubeconfig: /etc/zarf/south.yaml
      - context: west
"""

RETURN = r"""
zarf:
  contains:
    bytesFreed:
      description: The size of the layers and manifests that left the registry's storage,
        or in check mode would. 0 for an external registry, which collects its own
        garbage.
      returned: always
      type: int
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
    deleted:
      description: The images that were deleted, or in check mode would be, as their
        packages name them. One whose tag has moved on to a later build has its digest
        after its name.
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
    statusFile:
      description: The progress file, if any.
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
