# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_package_rollback. The action plugin runs the module's program.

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
- Returns a package to one of its last ten deploys, with no package file and no variables
  or values at hand. Its Helm releases, its images' tags and zarf's record go back,
  so that the earlier deploy's task is ok again. A package that is there already is
  ok.
- It first checks that Helm still has the revisions and the registry the images, and
  otherwise fails with nothing written. Volume claims, volumes and CRDs stay unless
  keep_data is false. So do the releases that a later build added. No action of the
  package runs, and none is undone.
- Check mode writes nothing. With --diff it shows each object that would change, with
  secrets masked.
module: zarf_package_rollback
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
    description: Certificate authorities to trust for the registry, beside the system's,
      as a path on the host (PEM or DER) or PEM text.
    type: path
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  force_conflicts:
    default: false
    description: Take back fields that someone else now owns, as after kubectl edit.
      Without it, such a field fails the task before anything is written.
    type: bool
  ignore_drift:
    description: Objects, or fields of them, whose drift does not call for a rollback
      of a release that is at that deploy already.
    elements: dict
    suboptions:
      kind:
        description: The kind of the objects, such as C(Deployment). Any kind if omitted.
        type: str
      name:
        description: The name of the objects. C(*) matches any run of characters.
          Any name if omitted.
        type: str
      namespace:
        description: The namespace of the objects. C(*) matches any run of characters.
          Any namespace if omitted.
        type: str
      paths:
        description: JSON pointers to the fields to ignore, such as C(/spec/replicas).
          Write a slash inside a key as C(~1). A segment C(*) matches any key or index.
          If omitted, the whole object is ignored, even when it is missing.
        elements: str
        type: list
    type: list
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from the registry. Prefer ca_file.
    type: bool
  keep_data:
    default: true
    description: Keep every volume claim, volume and CRD that the task would otherwise
      delete, through Helm or through Kubernetes, and refuse a loss that cannot be
      avoided. A deploy also keeps a copy of any host file that it replaces and did
      not write. When false, they are deleted as zarf would, with the custom resources
      of each CRD.
    type: bool
    version_added: 1.0.0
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
  namespace:
    description: Roll back the deployment that was made with this namespace override,
      and no other.
    type: str
  package:
    description: The name of a deployed package.
    required: true
    type: str
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  plain_http:
    description: Allow a registry that has no TLS.
    type: bool
  recover_pending:
    default: false
    description: Mark a Helm release that another Helm or zarf left pending or uninstalling
      as failed, so that it can be rolled back. Be sure that nothing is working on
      it. What a killed run of this collection left needs no option.
    type: bool
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  take_ownership:
    default: false
    description: Take back objects of that deploy that now belong to another package,
      or to none.
    type: bool
  timeout:
    description: 'How long the rollback of each Helm release may take, and then each
      wait for its objects and for health checks: seconds, or a duration such as 30m.
      Unset, 15m.'
    type: str
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
  to_identity:
    description: 'Return to the last deploy of this build that succeeded: its identity
      from the history, or at least the first 8 digits.'
    type: str
  to_number:
    description: Return to the deploy with this number in the history, as when only
      a variable has changed since.
    type: int
  to_version:
    description: Return to the last deploy of this version that succeeded. Put it
      in quotes, or YAML reads 1.10 as 1.1.
    type: str
  wrapper_binary:
    description: A copy of the module's program that is already on the host, to run
      in place of the collection's. Looked up on PATH unless it holds a slash.
    type: str
  zarf_binary:
    description: Accepted for playbooks that set it, and without effect, as zarf is
      built in.
    type: str
short_description: Return a zarf package to an earlier deploy
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Return to the last deploy of version 1.3.0
  airgap.zarf.zarf_package_rollback:
    package: shop
    to_version: "1.3.0"

- name: Return the copy in staging to one build
  airgap.zarf.zarf_package_rollback:
    package: shop
    namespace: staging
    to_identity: 9c1185a5c5e9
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
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
    package:
      contains:
        deleteKept:
          description: The kubectl commands that delete those objects, with their
            data.
          elements: str
          returned: always
          type: list
          version_added: 1.0.0
        fromVersion:
          description: The version in zarf's record before the task.
          returned: always
          type: str
        identity:
          description: The identity of that build. Empty if the zarf command line
            deployed it.
          returned: always
          type: str
        kept:
          description: The volume claims, volumes and CRDs that the task leaves behind,
            or would, so that no data is lost.
          elements: str
          returned: always
          type: list
        leftovers:
          description: Components and releases that were deployed later, and stay.
          elements: str
          returned: always
          type: list
        name:
          description: The package's name.
          returned: always
          type: str
        releases:
          contains:
            component:
              description: The component that deploys it.
              returned: always
              type: str
            name:
              description: The release's name.
              returned: always
              type: str
            namespace:
              description: The release's namespace.
              returned: always
              type: str
            revision:
              description: Its latest revision, which after a rollback is a copy of
                that one.
              returned: always
              type: int
            toRevision:
              description: The revision that it returns to.
              returned: always
              type: int
          description: The Helm releases that are rolled back.
          elements: dict
          returned: always
          type: list
        version:
          description: The version that it returns to.
          returned: always
          type: str
      description: The package, as it stands after the task.
      returned: always
      type: dict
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
    steps:
      contains:
        action:
          description: What kind of write it is, such as upgrade, keep or record.
          returned: always
          type: str
        cleanUp:
          description: Whether it follows the others even if they fail.
          returned: always
          type: bool
        component:
          description: The component that it belongs to, or empty.
          returned: always
          type: str
        deletes:
          description: The objects that it deletes, with the data that Kubernetes
            deletes in turn.
          elements: str
          returned: always
          type: list
        targets:
          description: What it writes.
          elements: str
          returned: always
          type: list
      description: Every write of the task, in order. Check mode lists the same.
      elements: dict
      returned: always
      type: list
      version_added: 1.0.0
    version:
      description: The version of zarf that the module is built on.
      returned: always
      type: str
  description: What the module found and did.
  returned: always
  type: dict
"""
