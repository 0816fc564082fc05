# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_init. The action plugin runs the module's program.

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
- Initialises a cluster for zarf with the selected components of an init package,
  unless they are converged. A cluster that the zarf command line initialised is adopted
  without a deploy when it matches.
- An init may be split into phases, a task each, with other packages between them.
  Every phase stays in zarf's record, and a repeat of them all changes nothing. Once
  the permanent registry exists, the injector and the seed count as converged.
- The task also repairs zarf's registry and agent, by the smallest step, and renews
  the agent's certificate in its last 30 days.
- Settings and credentials that a task leaves out keep what the cluster has. To change
  a stored credential, use zarf_update_creds.
- Check mode writes nothing and runs no action. With --diff it shows each object that
  would change, with secrets masked.
module: zarf_init
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/first-cluster.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  agent_mutation_policy:
    choices:
    - all
    - labeled
    description: Whether the agent rewrites all objects or only labelled ones. Unset,
      what the cluster has is kept; a first init uses all.
    type: str
  agent_tls_ca:
    description: The PEM file of the authority that signed agent_tls_cert.
    type: path
  agent_tls_cert:
    description: The PEM file of the agent's certificate, for the name agent-hook.zarf.svc.
      Unset, zarf generates one.
    type: path
  agent_tls_key:
    description: The PEM file of that certificate's private key.
    type: path
  architecture:
    description: The architecture that the package must be built for, such as amd64
      or arm64. It chooses among the packages of an oci:// source or a directory,
      where the default is the host's.
    type: str
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  ca_file:
    description: Certificate authorities to trust beside the system's, for registries,
      git servers and web servers, as a path on the host (PEM or DER) or PEM text.
    type: path
  cache:
    description: zarf's cache folder, which then also holds the modules' cache of
      package metadata. Unset, ~/.zarf-cache and ~/.cache/zarf-ansible.
    type: path
  certificate_identity:
    description: For a keyless signature, the identity that its certificate must name.
    type: str
  certificate_identity_regexp:
    description: For a keyless signature, a regular expression that the certificate's
      identity must match.
    type: str
  certificate_oidc_issuer:
    description: For a keyless signature, the OIDC issuer that its certificate must
      name.
    type: str
  certificate_oidc_issuer_regexp:
    description: For a keyless signature, a regular expression that the certificate's
      OIDC issuer must match.
    type: str
  chart_overrides:
    description: Helm values by component name and then by chart name, which win over
      all that the package gives the chart. A null removes a key. zarf's command line
      has no such option.
    type: dict
  components:
    description: The optional components to deploy, as a list or with commas. Globs
      are allowed, and a leading - excludes. Required and default components are deployed
      too.
    elements: str
    type: list
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  force:
    default: false
    description: Deploy even when everything is converged, which also runs the package's
      actions again.
    type: bool
  force_conflicts:
    description: Take back fields that someone else now owns, as after kubectl edit
      or kubectl scale. Without it, such a field fails the task before anything is
      written.
    type: bool
  git_pull_password:
    description: The password of the user that pulls repositories. Unset, one is generated,
      or the stored one is kept. Masked in all output.
    type: str
  git_pull_username:
    description: The user that pulls repositories.
    type: str
  git_push_password:
    description: The password of the user that pushes repositories. Unset, one is
      generated, or the stored one is kept. Masked in all output.
    type: str
  git_push_username:
    description: The user that pushes repositories.
    type: str
  git_url:
    description: An external git server, in place of the git-server component.
    type: str
  ignore_drift:
    description: Objects, or fields of them, whose drift does not call for a deploy.
      A deploy for another reason still applies every field, so this resolves no conflict.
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
  include_credentials:
    default: false
    description: Return sensitive outputs unmasked. Set no_log on such a task.
    type: bool
  init_package:
    description: 'The init package: a tarball or the first of its split parts on the
      host, a folder to search, an oci:// reference, or an https:// address with shasum.
      Unset, directory is searched. A local package''s folder is the default working
      directory.'
    type: path
  injector_image:
    description: An image that every node has, in which the injector runs. Unset,
      zarf borrows a running pod's.
    type: str
  injector_port:
    description: The injector's node port, or its host port in proxy mode.
    type: int
  insecure_ignore_tlog:
    description: Accept a signature that has no transparency log proof. Unset, true
      for a key and false for a keyless identity.
    type: bool
  insecure_skip_tls_verify:
    description: Accept any TLS certificate from registries and web servers. Prefer
      ca_file.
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
  oci_concurrency:
    description: The most layers to pull or push at one time. Unset, 6.
    type: int
  oci_password:
    description: The password or token of oci_username. Masked in all output.
    type: str
  oci_username:
    description: The login for an oci:// source. Unset, the host's Docker config applies.
      That config is never written.
    type: str
  outputs:
    description: The variables to return in zarf.outputs, those that actions set included.
      What an action sets is stored for later runs, and asking for it the first time
      is a reason to deploy.
    elements: str
    type: list
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  plain_http:
    description: Allow registries that have no TLS.
    type: bool
  plan_digest:
    description: The zarf.planDigest of an earlier run, usually one with --check.
      The task then applies exactly that plan, or fails before any write. With nothing
      left to do it is ok.
    type: str
  public_key:
    description: The public key that must have signed the package, as a path on the
      host, PEM text, or a key URI that cosign knows. With a key, an unsigned package
      is refused.
    type: path
  recover_pending:
    default: false
    description: Mark a Helm release that another Helm or zarf left pending or uninstalling
      as failed, so that it can be upgraded. Nothing is uninstalled. Be sure that
      nothing is working on it. What a killed run of this collection left needs no
      option.
    type: bool
  registry_mode:
    choices:
    - nodeport
    - proxy
    - external
    description: How nodes reach the registry. Unset, what the cluster has is kept;
      a first init uses nodeport, or external with registry_url.
    type: str
  registry_port:
    description: The registry's node port, or its host port in proxy mode.
    type: int
  registry_pull_password:
    description: The password of the user that pulls images. Unset, one is generated,
      or the stored one is kept. Masked in all output.
    type: str
  registry_pull_username:
    description: The user that pulls images.
    type: str
  registry_push_password:
    description: The password of the user that pushes images. Unset, one is generated,
      or the stored one is kept. Masked in all output.
    type: str
  registry_push_username:
    description: The user that pushes images.
    type: str
  registry_secret:
    description: The secret with which zarf's registry signs its state. Unset, one
      is generated. Masked in all output.
    type: str
  registry_url:
    description: An external registry, as host:port with an optional path, in place
      of zarf's own.
    type: str
  retries:
    description: How many times a push of images or repositories is tried. Unset,
      3.
    type: int
  sensitive_values:
    description: The values that are secret though their names do not say so, as dotted
      paths such as db.dsn. A path covers all below it, in chart_overrides too. One
      that matches nothing gets a warning, or fails the task if it looks misspelt.
    elements: str
    type: list
  sensitive_variables:
    description: The names of the variables that are secret though neither the package
      nor the name says so. One that matches nothing gets a warning, or fails the
      task if it looks misspelt.
    elements: str
    type: list
  set_values:
    description: 'Values that win over the files, as a nested mapping whose types
      are kept. A key with a dot, such as app.replicas or .replicas, is a path as
      in zarf''s --set-values: there, text that reads as a boolean or a 64-bit integer
      becomes one.'
    type: dict
  set_variables:
    description: The package's variables. Each value reaches zarf byte for byte; booleans
      are written true and false.
    type: dict
  shasum:
    description: The SHA-256 of the package's archive (for split parts, of the joined
      archive), or of its manifest for an oci:// source. Required for an http:// or
      https:// source.
    type: str
  skip_signature_validation:
    description: zarf's older spelling of verify=never. verify wins when both are
      set.
    type: bool
  skip_values_schema_validation:
    description: Do not check the values against the package's schema.
    type: bool
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  storage_class:
    description: The StorageClass of the registry and the git server. Unset, what
      the cluster has is kept.
    type: str
  take_ownership:
    description: Adopt objects that exist already and belong to no release of this
      package.
    type: bool
  timeout:
    description: 'How long each Helm operation, health check and other wait may take,
      and each action that has no maxTotalSeconds: seconds, or a duration such as
      30m. Unset, 15m, and no limit for actions. A transfer goes on for as long as
      it moves.'
    type: str
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
  trusted_root:
    description: A Sigstore trusted root (JSON) for keyless signatures, in place of
      the one built into zarf.
    type: path
  upgrade_crds:
    default: false
    description: Apply the CRDs in a chart's crds folder whenever the cluster's differ.
      Helm applies them on the first install only, so without this a stale CRD is
      a warning. A version in which objects are stored is never dropped.
    type: bool
  use_signed_timestamps:
    description: Verify the signature's RFC 3161 timestamps.
    type: bool
  values:
    description: Values files on the host, in YAML or JSON. Later ones win, and all
      win over the package's own.
    elements: path
    type: list
  verify:
    choices:
    - never
    - if-possible
    - always
    description: When to verify the package's signature. Unset, if-possible, which
      verifies whenever the task gives a key or an identity. The check runs on every
      run, converged or not.
    type: str
  verify_layers:
    default: false
    description: Ask the registry itself for each layer, in each repository that has
      it. Otherwise the task reads the volume of zarf's own registry where it may,
      and asks any other registry once for each distinct layer. Either way, it pushes
      again what the registry has lost.
    type: bool
  wrapper_binary:
    description: A copy of the module's program that is already on the host, to run
      in place of the collection's. Looked up on PATH unless it holds a slash.
    type: str
  zarf_binary:
    description: Accepted for playbooks that set it, and without effect, as zarf is
      built in.
    type: str
  zarf_config:
    description: A zarf config file (TOML, YAML or JSON) whose settings stand in for
      parameters that are unset. No other config file, and no ZARF_* variable, has
      any effect.
    type: path
short_description: Initialise a cluster for zarf, in one step or in phases
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Initialise the cluster, with a git server
  airgap.zarf.zarf_init:
    init_package: /srv/packages/zarf-init-amd64-v0.84.0.tar.zst
    kubeconfig: /etc/rancher/rke2/rke2.yaml
    components: [git-server]

- name: Start with the seed registry alone, on a cluster with no storage yet
  airgap.zarf.zarf_init:
    init_package: /srv/packages/zarf-init-slim-amd64-v0.84.0.tar.zst
    components: [zarf-injector, zarf-seed-registry]

- name: Use an external registry
  airgap.zarf.zarf_init:
    init_package: /srv/packages
    registry_url: registry.example.com/zarf
    registry_push_username: pusher
    registry_push_password: "{{ vault_registry_password }}"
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
    outputs:
      description: The variables that outputs names, by upper-case name. A sensitive
        one is masked, unless include_credentials is set.
      returned: always
      type: dict
    outputsUnknown:
      description: The outputs that an action has yet to set, as in check mode. Each
        has a stand-in that starts with unknown-.
      elements: str
      returned: always
      type: list
    package:
      contains:
        components:
          description: The components that the task selects.
          elements: str
          returned: always
          type: list
        connectStrings:
          description: The names for zarf connect, each with a description and a url.
          returned: always
          type: dict
        deleteKept:
          description: The kubectl commands that delete those objects, with their
            data.
          elements: str
          returned: always
          type: list
          version_added: 1.0.0
        identity:
          description: The SHA-256 of the built zarf.yaml, which covers all of the
            package's content.
          returned: always
          type: str
        kept:
          description: The volume claims, volumes and CRDs that the task leaves behind,
            or would, so that no data is lost.
          elements: str
          returned: always
          type: list
        leftovers:
          description: Components and releases that an earlier build of the package
            deployed and this one has dropped. They stay unless prune is set.
          elements: str
          returned: always
          type: list
        name:
          description: The package's name.
          returned: always
          type: str
        pruned:
          description: The components and releases that prune removed, or in check
            mode would.
          elements: str
          returned: always
          type: list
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
              description: Its latest revision.
              returned: always
              type: int
            status:
              description: Helm's status of that revision.
              returned: always
              type: str
          description: The Helm releases of those components that exist.
          elements: dict
          returned: always
          type: list
        version:
          description: The package's own version.
          returned: always
          type: str
      description: The package, as it stands after the task.
      returned: always
      type: dict
    planDigest:
      description: Names the plan that the task found. Give it as plan_digest to apply
        exactly that plan. Empty if the task is refused for another cause.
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
    rollback:
      contains:
        actionsRan:
          description: The components whose actions or data injections were started.
            What they did is not undone.
          elements: str
          returned: always
          type: list
        complete:
          description: The Helm releases, zarf's record and the receipts are all as
            they were before.
          returned: always
          type: bool
        filesWritten:
          description: The components whose files may be on the host as the failed
            build has them.
          elements: str
          returned: always
          type: list
        restored:
          description: The Helm releases that are back at their earlier revisions,
            as namespace/name.
          elements: str
          returned: always
          type: list
        uninstalled:
          description: The Helm releases that the deploy had installed, and that are
            gone again.
          elements: str
          returned: always
          type: list
      description: What rollback_on_failure did. Null unless the deploy failed with
        it set.
      returned: always
      type: dict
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
    unrepaired:
      description: The ways in which the cluster still differs from the package, where
        no repair is safe. Each is also a warning.
      elements: str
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
