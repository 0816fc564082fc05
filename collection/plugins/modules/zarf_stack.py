# Generated from the modules' Go schemas by `make generate`. Do not edit.
# SPDX-License-Identifier: Apache-2.0
# The documentation of zarf_stack. The action plugin runs the module's program.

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
- 'Converges a whole stack of zarf packages in one task: a list, a folder, or a UDS
  bundle. Each package is handled as zarf_init, zarf_package_deploy or zarf_package_remove
  would handle it, and their parameters on this task are defaults for every item.'
- All packages are observed at once, and only those that need it are deployed, side
  by side if parallel allows. A fault that a preview is sure of refuses the whole
  stack before any write. After any other, what is running finishes and nothing new
  starts.
- Check mode judges every package, counting on what the earlier ones will supply,
  and fails at the end with the full list. Every run returns a digest of its plan.
  Given that as plan_digest, a later run applies exactly that plan, or fails before
  any write.
- A stack with a name notes in the cluster which packages it has deployed. With prune,
  it removes those that it no longer lists. The cluster also keeps its last ten runs,
  which zarf_stack_info lists and zarf_stack_rollback returns to.
- With rollback_on_failure, a run that fails is undone whole.
module: zarf_stack
notes:
- The manual is C(docs/README.md) in the installed collection, the folder C(airgap/zarf)
  under the path that C(ansible-galaxy collection list airgap.zarf) prints. For this
  module, start with C(docs/guides/stack.md).
- Defaults for C(group/airgap.zarf.zarf) in C(module_defaults) apply to the parameters
  that this module has.
options:
  agent_mutation_policy:
    choices:
    - all
    - labeled
    description: A default for the items that take it. Whether the agent rewrites
      all objects or only labelled ones. Unset, what the cluster has is kept; a first
      init uses all.
    type: str
  agent_tls_ca:
    description: A default for the items that take it. The PEM file of the authority
      that signed agent_tls_cert.
    type: path
  agent_tls_cert:
    description: A default for the items that take it. The PEM file of the agent's
      certificate, for the name agent-hook.zarf.svc. Unset, zarf generates one.
    type: path
  agent_tls_key:
    description: A default for the items that take it. The PEM file of that certificate's
      private key.
    type: path
  architecture:
    description: A default for the items that take it. The architecture that the package
      must be built for, such as amd64 or arm64. It chooses among the packages of
      an oci:// source or a directory, where the default is the host's.
    type: str
  binary_dir:
    description: The folder on the host in which the module's program is cached. It
      must allow execution.
    type: str
  bundle:
    description: 'A UDS bundle: a tarball on the host, a store''s source, or an oci://
      reference.'
    type: path
  ca_file:
    description: A default for the items that take it. Certificate authorities to
      trust beside the system's, for registries, git servers and web servers, as a
      path on the host (PEM or DER) or PEM text.
    type: path
  cache:
    description: A default for the items that take it. zarf's cache folder, which
      then also holds the modules' cache of package metadata. Unset, ~/.zarf-cache
      and ~/.cache/zarf-ansible.
    type: path
  certificate_identity:
    description: A default for the items that take it. For a keyless signature, the
      identity that its certificate must name.
    type: str
  certificate_identity_regexp:
    description: A default for the items that take it. For a keyless signature, a
      regular expression that the certificate's identity must match.
    type: str
  certificate_oidc_issuer:
    description: A default for the items that take it. For a keyless signature, the
      OIDC issuer that its certificate must name.
    type: str
  certificate_oidc_issuer_regexp:
    description: A default for the items that take it. For a keyless signature, a
      regular expression that the certificate's OIDC issuer must match.
    type: str
  chart_overrides:
    description: A default for the items that take it. Helm values by component name
      and then by chart name, which win over all that the package gives the chart.
      A null removes a key. zarf's command line has no such option.
    type: dict
  check_cluster:
    default: false
    description: Also report the cluster's images, the packages that the stack does
      not list, and the findings of a check-up. None of that is a change or a failure.
    type: bool
    version_added: 1.0.0
  check_health:
    default: false
    description: Also report which objects of each package are not ready. That alone
      is no change.
    type: bool
  check_packages:
    default: true
    description: When false, requires.packages is reported as skipped.
    type: bool
  check_prerequisites:
    default: true
    description: Judge each package's PackagePrerequisites document before it deploys.
    type: bool
  components:
    description: A default for the items that take it. The optional components to
      deploy, as a list or with commas. Globs are allowed, and a leading - excludes.
      Required and default components are deployed too.
    elements: str
    type: list
  connected:
    description: A default for the items that take it. Push no images or repositories,
      and have the agent leave the package's objects alone, for a cluster that can
      reach the originals. It needs no init.
    type: bool
  context:
    description: The kubeconfig context to use, in place of its current one.
    type: str
  directory:
    description: 'The working directory: relative paths, package actions and relative
      file targets start here.'
    type: path
  enforce_prerequisites:
    default: true
    description: When false, an unmet requirement is a warning.
    type: bool
  engine_namespaces:
    description: Where the GitOps engines are installed, which is also the default
      namespace of controllers.
    suboptions:
      argocd:
        description: Argo CD's namespace. Unset, argocd.
        type: str
      fluxcd:
        description: Flux's namespace. Unset, flux-system.
        type: str
    type: dict
  find:
    description: With check_cluster, what to look for in the images, as zarf_image_info
      takes it. The SBOMs are those of the stack's own packages, and of sboms.
    type: raw
    version_added: 1.0.0
  folder:
    description: A folder of packages, or the path of a zarf_store. They are ordered
      by their prerequisites as zarf_stack_plan orders them.
    type: path
  force:
    default: false
    description: A default for the items that take it. Deploy even when everything
      is converged, which also runs the package's actions again.
    type: bool
  force_conflicts:
    description: A default for the items that take it. Take back fields that someone
      else now owns, as after kubectl edit or kubectl scale. Without it, such a field
      fails the task before anything is written.
    type: bool
  git_pull_password:
    description: A default for the items that take it. The password of the user that
      pulls repositories. Unset, one is generated, or the stored one is kept. Masked
      in all output.
    type: str
  git_pull_username:
    description: A default for the items that take it. The user that pulls repositories.
    type: str
  git_push_password:
    description: A default for the items that take it. The password of the user that
      pushes repositories. Unset, one is generated, or the stored one is kept. Masked
      in all output.
    type: str
  git_push_username:
    description: A default for the items that take it. The user that pushes repositories.
    type: str
  git_url:
    description: A default for the items that take it. An external git server, in
      place of the git-server component.
    type: str
  ignore_drift:
    description: A default for the items that take it. Objects, or fields of them,
      whose drift does not call for a deploy. A deploy for another reason still applies
      every field, so this resolves no conflict.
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
    description: A default for the items that take it. Return sensitive outputs unmasked.
      Set no_log on such a task.
    type: bool
  injector_image:
    description: A default for the items that take it. An image that every node has,
      in which the injector runs. Unset, zarf borrows a running pod's.
    type: str
  injector_port:
    description: A default for the items that take it. The injector's node port, or
      its host port in proxy mode.
    type: int
  insecure_ignore_tlog:
    description: A default for the items that take it. Accept a signature that has
      no transparency log proof. Unset, true for a key and false for a keyless identity.
    type: bool
  insecure_skip_tls_verify:
    description: A default for the items that take it. Accept any TLS certificate
      from registries and web servers. Prefer ca_file.
    type: bool
  keep_data:
    default: true
    description: Keep every volume claim, volume and CRD that an upgrade, a removal
      or a prune would otherwise delete, and refuse a loss that cannot be avoided.
      It is the default for every item, and it applies to a pruned package too.
    type: bool
  kubeconfig:
    description: The path of a kubeconfig on the host, or the kubeconfig itself as
      a mapping, as text or in base64. Unset, the K8S_AUTH_* variables apply, then
      KUBECONFIG (which may be a list), then ~/.kube/config, and last the service
      account of the pod that the module runs in.
    type: raw
  label:
    description: What to call this release in the stack's history, for zarf_stack_rollback
      and the audit. Unset, a bundle's version. It needs name. Put it in quotes, or
      YAML reads 1.10 as 1.1.
    type: str
    version_added: 1.0.0
  lock_timeout:
    default: 15m
    description: 'A default for the items that take it. How long to wait while another
      run is changing the same package: seconds, or a duration such as 30m.'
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
  name:
    description: The stack's name, under which the cluster remembers the packages
      that it has deployed. No other stack on that cluster may have it.
    type: str
  namespace:
    description: A default for the items that take it. Deploy into this namespace
      in place of the package's own. Each namespace is a deployment of its own.
    type: str
  oci_concurrency:
    description: A default for the items that take it. The most layers to pull or
      push at one time. Unset, 6.
    type: int
  oci_password:
    description: A default for the items that take it. The password or token of oci_username.
      Masked in all output.
    type: str
  oci_username:
    description: A default for the items that take it. The login for an oci:// source.
      Unset, the host's Docker config applies. That config is never written.
    type: str
  only:
    description: The names of the packages to work on. The others are skipped, so
      an empty list skips all.
    elements: str
    type: list
  outputs:
    description: A default for the items that take it. The variables to return in
      zarf.outputs, those that actions set included. What an action sets is stored
      for later runs, and asking for it the first time is a reason to deploy.
    elements: str
    type: list
  overrides:
    description: More keys for items, by name. They win over the item's own, and set_variables,
      set_values, chart_overrides and imports are merged.
    type: dict
  packages:
    description: 'The items, in order: each a path, or a mapping with path and any
      parameter of zarf_package_deploy, zarf_init or zarf_package_remove. An item
      may also have name, version, state, needs, imports, package_type, check_prerequisites,
      prerequisites_wait and log_dest.'
    elements: raw
    type: list
  parallel:
    default: 1
    description: How many packages may deploy at once. A listed item waits for the
      one before it, unless it has needs, which may be empty.
    type: int
  parameters:
    description: More parameters, as a mapping. A parameter given in both places is
      an error.
    type: dict
  patterns:
    default:
    - '*.tar.zst'
    - '*.tar'
    - '*.tar.zst.part000'
    - '*.tar.part000'
    description: The names of the files to consider in folder. Subfolders and hidden
      files are not searched.
    elements: str
    type: list
  plain_http:
    description: A default for the items that take it. Allow registries that have
      no TLS.
    type: bool
  plan_digest:
    description: The zarf.planDigest of an earlier run, usually one with --check.
      The task then applies exactly that plan, or fails before any write. With nothing
      left to do it is ok.
    type: str
  plan_file:
    description: A file on the host in which to write the plan and its diff for a
      reviewer, with secrets masked. It is written in check mode too, and is no change.
    type: path
  positions:
    description: The items to work on by their places in packages, from 1. The deploy_packages
      role sets it for items with delegate_to.
    elements: int
    type: list
  preferred:
    description: Package names, the most preferred first, that decide among the alternatives
      in folder of which none is deployed.
    elements: str
    type: list
  prerequisites_wait:
    description: How long controllers, CRDs and storage classes may take to become
      ready, in seconds or as a duration such as 5m. Unset, they are looked at once.
    type: str
  prune:
    default: false
    description: Once every item has succeeded, remove the packages that the stack
      of this name deployed and no longer lists, last first. Their volume claims and
      CRDs stay, unless keep_data is false. So does an init package, another stack's
      package, one that is still required, and one that only or skip leaves out. It
      is also the default for each item's own prune, which removes what its new build
      has dropped.
    type: bool
  public_key:
    description: A default for the items that take it. The public key that must have
      signed the package, as a path on the host, PEM text, or a key URI that cosign
      knows. With a key, an unsigned package is refused.
    type: path
  recover_pending:
    default: false
    description: A default for the items that take it. Mark a Helm release that another
      Helm or zarf left pending or uninstalling as failed, so that it can be upgraded.
      Nothing is uninstalled. Be sure that nothing is working on it. What a killed
      run of this collection left needs no option.
    type: bool
  registry_mode:
    choices:
    - nodeport
    - proxy
    - external
    description: A default for the items that take it. How nodes reach the registry.
      Unset, what the cluster has is kept; a first init uses nodeport, or external
      with registry_url.
    type: str
  registry_port:
    description: A default for the items that take it. The registry's node port, or
      its host port in proxy mode.
    type: int
  registry_pull_password:
    description: A default for the items that take it. The password of the user that
      pulls images. Unset, one is generated, or the stored one is kept. Masked in
      all output.
    type: str
  registry_pull_username:
    description: A default for the items that take it. The user that pulls images.
    type: str
  registry_push_password:
    description: A default for the items that take it. The password of the user that
      pushes images. Unset, one is generated, or the stored one is kept. Masked in
      all output.
    type: str
  registry_push_username:
    description: A default for the items that take it. The user that pushes images.
    type: str
  registry_secret:
    description: A default for the items that take it. The secret with which zarf's
      registry signs its state. Unset, one is generated. Masked in all output.
    type: str
  registry_url:
    description: A default for the items that take it. An external registry, as host:port
      with an optional path, in place of zarf's own.
    type: str
  result_dir:
    description: A folder on the host for the result of each item that has no log_dest,
      as <position>-<file name>.json. Nothing is written in check mode.
    type: path
  result_prefix:
    description: Text with which the names of those files start.
    type: str
  retries:
    description: A default for the items that take it. How many times a push of images
      or repositories is tried. Unset, 3.
    type: int
  rollback_on_failure:
    default: false
    description: 'If any item fails, undo the whole run, last first: upgrades go back,
      added packages go and their data stays, and removed ones return. Pruning waits
      until every item has succeeded. The task still fails. An init, what actions
      did, and files on the host are not undone, nor is an item that sets this to
      false.'
    type: bool
  sboms:
    description: More packages, bundles, stores, files or folders with SBOMs for find,
      as zarf_image_info takes them.
    elements: raw
    suboptions:
      architecture:
        description: Its architecture, in place of the task's.
        type: str
      path:
        description: Its path on the host, or its address.
        required: true
        type: path
      public_key:
        description: The key that must have signed it, in place of the task's.
        type: path
      shasum:
        description: Its SHA-256, which an https:// address needs.
        type: str
      verify:
        choices:
        - never
        - if-possible
        - always
        description: When to verify its signature, in place of the task's verify.
        type: str
    type: list
    version_added: 1.0.0
  sensitive_values:
    description: A default for the items that take it. The values that are secret
      though their names do not say so, as dotted paths such as db.dsn. A path covers
      all below it, in chart_overrides too. One that matches nothing gets a warning,
      or fails the task if it looks misspelt.
    elements: str
    type: list
  sensitive_variables:
    description: A default for the items that take it. The names of the variables
      that are secret though neither the package nor the name says so. One that matches
      nothing gets a warning, or fails the task if it looks misspelt.
    elements: str
    type: list
  set_values:
    description: 'A default for the items that take it. Values that win over the files,
      as a nested mapping whose types are kept. A key with a dot, such as app.replicas
      or .replicas, is a path as in zarf''s --set-values: there, text that reads as
      a boolean or a 64-bit integer becomes one.'
    type: dict
  set_variables:
    description: A default for the items that take it. The package's variables. Each
      value reaches zarf byte for byte; booleans are written true and false.
    type: dict
  shasum:
    description: The SHA-256 of the bundle's tarball, or of its manifest for an oci://
      reference. Any other package takes its own, in its item.
    type: str
  skip:
    description: The names of the packages to leave as they are.
    elements: str
    type: list
  skip_signature_validation:
    description: A default for the items that take it. zarf's older spelling of verify=never.
      verify wins when both are set.
    type: bool
  skip_values_schema_validation:
    description: A default for the items that take it. Do not check the values against
      the package's schema.
    type: bool
  skip_version_check:
    description: A default for the items that take it. Remove a package that asks
      for a newer zarf than the module's.
    type: bool
  state:
    choices:
    - present
    - absent
    default: present
    description: absent removes every package whole, in reverse order.
    type: str
  status_file:
    description: A file in which the module keeps its progress as JSON. Unset, ZARF_STATUS_FILE,
      or a temporary file from which the controller prints live progress.
    type: path
  storage_class:
    description: A default for the items that take it. The StorageClass of the registry
      and the git server. Unset, what the cluster has is kept.
    type: str
  take_ownership:
    description: A default for the items that take it. Adopt objects that exist already
      and belong to no release of this package.
    type: bool
  timeout:
    description: 'A default for the items that take it. How long each Helm operation,
      health check and other wait may take, and each action that has no maxTotalSeconds:
      seconds, or a duration such as 30m. Unset, 15m, and no limit for actions. A
      transfer goes on for as long as it moves.'
    type: str
  tmpdir:
    description: Where the run keeps its private temporary folder. An init needs room
      there for the whole package, and a deploy for about three times its components
      without their images. Unset, TMPDIR or /tmp.
    type: path
  trusted_root:
    description: A default for the items that take it. A Sigstore trusted root (JSON)
      for keyless signatures, in place of the one built into zarf.
    type: path
  uds_config:
    description: The bundle's uds-config.yaml.
    type: path
  upgrade_crds:
    default: false
    description: A default for the items that take it. Apply the CRDs in a chart's
      crds folder whenever the cluster's differ. Helm applies them on the first install
      only, so without this a stale CRD is a warning. A version in which objects are
      stored is never dropped.
    type: bool
  use_signed_timestamps:
    description: A default for the items that take it. Verify the signature's RFC
      3161 timestamps.
    type: bool
  values:
    description: A default for the items that take it. Values files on the host, in
      YAML or JSON. Later ones win, and all win over the package's own.
    elements: path
    type: list
  verify:
    choices:
    - never
    - if-possible
    - always
    description: A default for the items that take it. When to verify the package's
      signature. Unset, if-possible, which verifies whenever the task gives a key
      or an identity. The check runs on every run, converged or not.
    type: str
  verify_layers:
    default: false
    description: A default for the items that take it. Ask the registry itself for
      each layer, in each repository that has it. Otherwise the task reads the volume
      of zarf's own registry where it may, and asks any other registry once for each
      distinct layer. Either way, it pushes again what the registry has lost.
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
    description: A default for the items that take it. A zarf config file (TOML, YAML
      or JSON) whose settings stand in for parameters that are unset. No other config
      file, and no ZARF_* variable, has any effect.
    type: path
short_description: Converge a list, a folder or a UDS bundle of zarf packages
version_added: 0.1.0
"""

EXAMPLES = r"""
- name: Converge the platform
  airgap.zarf.zarf_stack:
    name: platform
    directory: /srv/zarf
    public_key: release.pub
    packages:
      - path: zarf-init-amd64-v0.84.0.tar.zst
      - path: zarf-package-db-amd64-2.1.0.tar.zst
        outputs: [DB_HOST]
      - path: zarf-package-shop-amd64-1.4.0.tar.zst
        needs: [db]
        imports: {DATABASE: db.DB_HOST}
    overrides:
      shop: {set_variables: {MESSAGE: welcome}}
    parallel: 4

- name: Converge a folder, and remove the packages that have been taken out of it
  airgap.zarf.zarf_stack:
    name: apps
    folder: /srv/zarf/apps
    prune: true

- name: Write the plan of a folder for a reviewer
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    plan_file: /var/tmp/platform.plan
  check_mode: true
  register: plan

- name: Apply exactly that plan
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    plan_digest: "{{ plan.zarf.planDigest }}"

- name: Remove the stack, last package first
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    state: absent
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
    clusters:
      contains:
        find:
          description: The items of find, each in one line.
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
              description: critical if pods cannot start or packages cannot deploy,
                warning if it will come to that, and unknown for what could not be
                checked.
              returned: always
              type: str
          description: What zarf_health_info would find.
          elements: dict
          returned: always
          type: list
        images:
          contains:
            digest:
              description: The digest that a node reports, or with no pod, the one
                that a pod would get. Empty if that is not known.
              returned: always
              type: str
            matches:
              contains:
                find:
                  description: The item of find.
                  returned: always
                  type: str
                name:
                  description: The library's name. Empty for an image pattern, as
                    are the next three.
                  returned: always
                  type: str
                paths:
                  description: Where it is in the image.
                  elements: str
                  returned: always
                  type: list
                purl:
                  description: Its package URL.
                  returned: always
                  type: str
                version:
                  description: Its version.
                  returned: always
                  type: str
              description: What was found.
              elements: dict
              returned: always
              type: list
            packages:
              description: The names of the packages that brought it. Empty if none
                did.
              elements: str
              returned: always
              type: list
            reason:
              description: Why its status is unknown, and the cure.
              returned: always
              type: str
            reference:
              description: Its full name as its package or workload gives it, before
                zarf's agent has rewritten it.
              returned: always
              type: str
            running:
              description: Whether a pod that uses it is running now.
              returned: always
              type: bool
            sboms:
              description: The packages and files whose SBOMs describe it.
              elements: str
              returned: always
              type: list
            status:
              description: 'With find: found, clean or unknown. With sboms alone:
                described or unknown. Otherwise empty.'
              returned: always
              type: str
            workloads:
              contains:
                containers:
                  description: The containers and volumes that use the image.
                  elements: str
                  returned: always
                  type: list
                kind:
                  description: Its kind, such as Deployment, CronJob or Pod.
                  returned: always
                  type: str
                name:
                  description: Its name.
                  returned: always
                  type: str
                namespace:
                  description: Its namespace.
                  returned: always
                  type: str
                pods:
                  description: How many of its pods run with the image now.
                  returned: always
                  type: int
              description: What uses it.
              elements: dict
              returned: always
              type: list
          description: Its images, as zarf_image_info returns them.
          elements: dict
          returned: always
          type: list
        imagesUnknown:
          description: Why its images and packages could not be listed, or empty.
          returned: always
          type: str
        listed:
          contains:
            name:
              description: Its name.
              returned: always
              type: str
            namespace:
              description: The namespace that overrides its own, or empty.
              returned: always
              type: str
            version:
              description: Its version.
              returned: always
              type: str
          description: With positions, the deployed packages that it does list.
          elements: dict
          returned: when it applies
          type: list
        unlisted:
          contains:
            name:
              description: Its name.
              returned: always
              type: str
            namespace:
              description: The namespace that overrides its own, or empty.
              returned: always
              type: str
            version:
              description: Its version.
              returned: always
              type: str
          description: The deployed packages that the stack does not list.
          elements: dict
          returned: always
          type: list
      description: With check_cluster, each cluster that the items deploy to. Most
        stacks have one.
      elements: dict
      returned: when it applies
      type: list
      version_added: 1.0.0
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
    deleteKept:
      description: The kubectl commands that delete those objects, with their data.
      elements: str
      returned: always
      type: list
      version_added: 1.0.0
    directory:
      description: The working directory.
      returned: always
      type: str
    dropped:
      contains:
        name:
          description: The package's name.
          returned: always
          type: str
        namespace:
          description: The namespace that overrides the package's own, or empty.
          returned: always
          type: str
        pruned:
          description: Whether the task removed it, or would.
          returned: always
          type: bool
        reason:
          description: Why it stays deployed, or empty if it is pruned.
          returned: always
          type: str
      description: The packages that the stack had deployed and no longer lists.
      elements: dict
      returned: always
      type: list
    kept:
      description: The volume claims, volumes and CRDs that the task leaves behind,
        or would, so that no data is lost.
      elements: str
      returned: always
      type: list
      version_added: 1.0.0
    module:
      description: The module's name.
      returned: always
      type: str
    moduleVersion:
      description: The module's own version.
      returned: always
      type: str
    name:
      description: The stack's name.
      returned: always
      type: str
    packages:
      contains:
        changed:
          description: Whether it changed anything, or would, which a failed one may
            have too.
          returned: always
          type: bool
        deployedVersion:
          description: The version that the cluster has after the task, or empty.
          returned: always
          type: str
        health:
          description: 'With check_health: healthy, unhealthy or absent. Otherwise
            empty.'
          returned: always
          type: str
        msg:
          description: What happened to it, or why it failed.
          returned: always
          type: str
        name:
          description: The package's name.
          returned: always
          type: str
        namespace:
          description: The namespace that overrides the package's own, or empty.
          returned: always
          type: str
        outputs:
          description: The variables that its outputs names. A sensitive one is masked,
            unless include_credentials is set.
          returned: always
          type: dict
        outputsUnknown:
          description: The outputs that an action has yet to set.
          elements: str
          returned: always
          type: list
        packageType:
          description: init or package.
          returned: always
          type: str
        path:
          description: The package's path or address.
          returned: always
          type: str
        position:
          description: Its place in the stack, from 1.
          returned: always
          type: int
        prerequisites:
          description: The verdict on its prerequisites, with the keys that zarf_prerequisites
            returns. Empty if none were checked.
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
          description: Why it changed, or would change, something.
          elements: dict
          returned: always
          type: list
        state:
          description: present or absent.
          returned: always
          type: str
        status:
          description: ok, changed, failed, blocked by a failure, rolled-back after
            one, or skipped.
          returned: always
          type: str
        unhealthy:
          description: 'With check_health: each of its objects that is not ready,
            and why.'
          elements: str
          returned: always
          type: list
        version:
          description: The version that the stack asks for.
          returned: always
          type: str
        warnings:
          description: Its warnings.
          elements: str
          returned: always
          type: list
        zarf:
          description: What its own module returns under zarf.
          returned: always
          type: dict
      description: Every item, in the order of the stack, with the removal of each
        package that is pruned.
      elements: dict
      returned: always
      type: list
    planDigest:
      description: Names the plan that the task found. Give it as plan_digest to apply
        exactly that plan. Empty if a package cannot be planned.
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
          description: The components whose actions or data injections were started,
            as item/component. What they did is not undone.
          elements: str
          returned: always
          type: list
        complete:
          description: Every package's Helm releases and records are as they were
            before the run.
          returned: always
          type: bool
        filesWritten:
          description: The components whose files may be on the host as the failed
            release has them.
          elements: str
          returned: always
          type: list
        notUndone:
          description: The items that stay, wholly or in part, as the run left them,
            such as an init. The message says why.
          elements: str
          returned: always
          type: list
        removed:
          description: The items that the run had added, and that are gone again.
            Their data is in kept.
          elements: str
          returned: always
          type: list
        restored:
          description: The items that are back at their earlier deploys, in the order
            in which they went back.
          elements: str
          returned: always
          type: list
      description: What rollback_on_failure did. Null unless the run failed with it
        set, and had something to undo.
      returned: always
      type: dict
      version_added: 1.0.0
    run:
      contains:
        label:
          description: The label at which it stands, or empty.
          returned: always
          type: str
        number:
          description: The run at which the stack stands. 0 if it stands at none,
            as after a run that stopped halfway.
          returned: always
          type: int
        outcome:
          description: The outcome of its newest run, or empty if it has had none.
          returned: always
          type: str
        previous:
          description: 'The to_number with which zarf_stack_rollback takes this release
            back: 0 if there was nothing before it, and null if there is nothing to
            take back.'
          returned: always
          type: int
      description: Where the stack stands in its history after the task. In check
        mode, where it stands now, with the previous that a real run would return.
        Null for a stack with no name.
      returned: always
      type: dict
      version_added: 1.0.0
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
        package:
          description: The item that it belongs to, or empty for the stack's own.
          returned: always
          type: str
        targets:
          description: What it writes.
          elements: str
          returned: always
          type: list
      description: Every write that the stack planned, in order. Check mode lists
        the same.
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
