# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_rollout_site. The action plugin runs the module's program.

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
- Part of the playbook airgap.zarf.rollout, and not meant for other playbooks. It
  previews a site's stack, deploys it, soaks it, or takes the verdict of its gate.
- Before a deploy, it notes in the cluster that the site is unproven. The site's last
  step removes that note. A step that fails puts the site back as it was, unless zarf_rollout_rollback
  is false. Only a preview runs in check mode.
module: zarf_rollout_site
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/rollout.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  baseline:
    description: For a soak, the zarf.baseline of the deploy.
    type: str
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
  elapsed:
    description: For a soak, how much of it has passed since the wave was deployed.
    type: str
  failure:
    description: For a gate, why it failed. Unset, it has passed.
    type: str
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
  order:
    description: For the steps after the preview, the site's order from zarf_rollout_report.
    type: dict
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  stack:
    description: The parameters of zarf_stack, with the site's kubeconfig.
    required: true
    type: dict
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  step:
    choices:
    - preview
    - deploy
    - soak
    - gate
    description: What to do.
    required: true
    type: str
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
  variables:
    description: The site's variables whose names start with zarf_rollout_.
    type: dict
  wrapper_binary:
    description: A copy of the module's program that is already on the host, to run
      in place of the collection's. Looked up on PATH unless it holds a slash.
    type: str
  zarf_binary:
    description: Accepted for playbooks that set it, and without effect, as zarf is
      built in.
    type: str
short_description: Take one site through one step of a rollout
version_added: 1.0.0
"""

EXAMPLES = r"""
- name: Ask whether a rollout has anything left to do on a site
  airgap.zarf.zarf_rollout_site:
    step: preview
    stack:
      folder: /srv/zarf
  register: site
"""

RETURN = r"""
zarf:
  contains:
    baseline:
      description: After a deploy, the state of the pods with which the soak compares.
      returned: always
      type: str
    begunWith:
      description: For such a site, the digest of the plan that it began with.
      returned: always
      type: str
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
    cluster:
      description: The cluster's name and address in the kubeconfig.
      returned: always
      type: str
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
    lacksLabel:
      description: After a preview, whether the stack's history has yet to note the
        release's label.
      returned: always
      type: bool
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
    passed:
      description: Whether the site has passed its last step.
      returned: always
      type: bool
    plan:
      contains:
        action:
          description: ok, deploy, remove, prune, skipped or fails.
          returned: always
          type: str
        build:
          description: The start of the package's identity.
          returned: always
          type: str
        digest:
          description: Names this package's part of the plan.
          returned: always
          type: str
        name:
          description: Its name, with its position if two items share one.
          returned: always
          type: str
        version:
          description: The version that the stack asks for.
          returned: always
          type: str
      description: After a preview, each package's part in that plan.
      elements: dict
      returned: always
      type: list
    planDetails:
      description: After a preview with diff, the plan's reasons and masked diffs.
      returned: always
      type: str
    planDigest:
      description: After a preview, the digest of the stack's plan.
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
    rolledBack:
      description: Whether the site has failed, and gone back whole.
      returned: always
      type: bool
    statusFile:
      description: The progress file, if any.
      returned: always
      type: str
    unhealthy:
      description: After a preview, each object of the stack that is missing or not
        ready.
      elements: str
      returned: always
      type: list
    unproven:
      description: Whether a rollout has begun on the site, which has not passed its
        soak and gate.
      returned: always
      type: bool
    unreachable:
      description: Whether the site has failed, and its cluster does not answer.
      returned: always
      type: bool
    version:
      description: The version of zarf that the module is built on.
      returned: always
      type: str
    versions:
      contains:
        before:
          description: The version that it had before the rollout.
          returned: always
          type: str
        deployedVersion:
          description: The version that it has now.
          returned: always
          type: str
        name:
          description: The package's name.
          returned: always
          type: str
        version:
          description: The version that the stack asks for.
          returned: always
          type: str
      description: Each package's versions.
      elements: dict
      returned: always
      type: list
  description: What the module found and did.
  returned: always
  type: dict
"""
