---
ancestor: null
releases:
  1.0.0:
    release_date: "2027-01-01"
    changes:
      release_summary: >-
        This is the first stable release. You can ship packages across the gap, deploy them, roll a release out to a fleet, go
        back to an earlier state, and audit what runs where. With no option set, no run loses data. From now on the collection
        follows semantic versioning. Several defaults have changed since 0.1.0, so read the breaking changes, and run your
        playbooks with ``--check --diff`` before you apply them.
      major_changes:
        - >-
          You can carry only what a site lacks across the gap. ``zarf_shipment`` packs it, ``zarf_store`` imports it and keeps
          each blob once, and ``zarf_package_publish`` copies a package to a registry. Modules take a store's ``source`` in place
          of a file.
        - >-
          You can converge a list of packages, a folder, a store or a UDS bundle in one task with ``zarf_stack``, which needs no
          uds-cli. It previews every package before its first write, and a named stack can prune the packages that it no longer
          lists.
        - >-
          You can take a release through a fleet in waves with the playbook ``airgap.zarf.rollout``. It soaks each site, rolls
          back one that fails, halts at a gate and writes a report. Running it again resumes.
        - >-
          You can go back with no tarball. ``zarf_package_rollback`` returns a package to a deploy in its history, and
          ``zarf_stack_rollback`` returns a named stack to one of its last ten runs, which ``zarf_stack_info`` lists.
          ``rollback_on_failure`` undoes a run that fails.
        - >-
          You can audit a fleet with the playbook ``airgap.zarf.audit``. It reports how each cluster differs from its stack, and
          lists its images and unlisted packages. ``zarf_audit_find`` and ``zarf_image_info`` find where an image or a library
          runs.
        - >-
          You can review a plan and then apply exactly that plan. ``zarf.steps`` lists every write, ``zarf.planDigest`` names the
          plan, and ``plan_digest`` refuses any other.
        - >-
          You can find out what is wrong with zarf itself. ``zarf_health_info`` checks the agent, the registry, the git server,
          pull Secrets, releases and locks, and names each cure. ``zarf_init`` repairs the registry and the agent, and
          ``zarf_support_bundle`` packs a cluster's state and logs for an expert, without its secrets.
        - >-
          You can free space. ``prune`` uninstalls what a new build has dropped, and ``zarf_registry_prune`` deletes the images of
          old versions.
      breaking_changes:
        - >-
          Volume claims, volumes and CRDs now stay through upgrades, rollbacks, prunes and removals, because ``keep_data`` is true
          by default. A change that would take fields from stored custom resources is refused, as is a hook that would replace a
          claim, and the removal of ``k3s`` while its cluster has claims other than the registry's. To upgrade, set ``keep_data:
          false`` on each task or stack item that should delete data, or ``zarf_keep_data: false`` for the role
          ``deploy_packages``.
        - >-
          On a ``zarf_stack`` task, ``keep_data: false`` now applies to pruned packages too. To upgrade, move it to the items if
          the data of pruned packages should stay.
        - >-
          ``zarf_registry_prune`` no longer deletes from an external registry by default, since other clusters may run its images.
          To upgrade, list those clusters in ``other_clusters``, or set it to ``[]`` if there are none.
        - >-
          ``zarf_registry_prune`` fails on a repository whose tags the login may not list, which it used to count as empty. It is
          also refused if a second pod of zarf's registry would not fit. To upgrade, grant the right to list tags, or name that
          repository's images in ``keep``. Also grant ``list`` on nodes, or the task warns that it cannot tell whether the pod
          fits.
        - >-
          A new build or input deploys only the components whose own content has changed, or which read that input. Being required
          is no longer a reason to deploy, so an upgrade of zarf's standard init package runs no injector or seed. Components with
          commands, data injections, upgrade hooks or Jobs still deploy with every new build. The rule applies to a component once
          this version has deployed it. To deploy everything as before, set ``force: true``.
        - >-
          A field that someone has added by hand, such as a container, is now drift for a deploy or an init, and a conflict for a
          rollback. Added labels and annotations are not. To upgrade, run ``--check``. For each field that it names, either set
          ``force_conflicts: true``, which removes the field, or add the ``ignore_drift`` entry that the message gives. Do this
          before you run a task that already has ``force_conflicts``.
        - >-
          More differences are now found and repaired with no option set. They are a missing CRD, a Namespace's labels, a key
          dropped from ``stringData``, an edited custom resource in a client-side release, and an image layer that the registry
          has lost. To upgrade, run ``--check --diff``, and add ``ignore_drift`` for a change to an object that should stay. You
          need ``verify_layers`` only to look in every repository that shares a layer.
        - >-
          A chart is deployed again when its ``lookup`` has a new answer that changes an object. To upgrade, give the task's
          Kubernetes user the right to read what the chart looks up.
        - >-
          A health check that names a Job, or a Pod that runs to completion, now waits until it has succeeded. To upgrade, raise
          ``timeout`` where that takes longer. Give a port or a readiness probe to a serving Pod whose ``restartPolicy`` is not
          ``Always``.
        - >-
          ``timeout`` now bounds every wait of a deploy or an init, such as a data injection or a stalled transfer. If you set it,
          it also bounds each action that has no ``maxTotalSeconds``. To upgrade, give a ``maxTotalSeconds`` to an action that
          takes longer than the task's ``timeout``.
        - >-
          A rollback, and ``rollback_on_failure``, now wait for custom resources and health checks as a deploy does. To upgrade,
          give them a ``timeout`` that would be enough for the deploy.
        - >-
          A deploy, a rollback or a stack that needs a broken agent or registry now fails at once, in check mode too, where it
          used to wait out its timeout. On such a cluster, run ``zarf_init`` first, or put the init first in the stack.
        - >-
          ``zarf_init`` now repairs zarf's registry and agent with no option set, even if you have scaled them to zero, and renews
          the agent's generated certificate in its last 30 days. A certificate that you supplied gives a warning then, and fails
          the task once it has expired. To upgrade, give a new one in ``agent_tls_ca``, ``agent_tls_cert`` and ``agent_tls_key``,
          and do not run the task while zarf should stay stopped.
        - >-
          An empty list now selects nothing, where it used to select everything. This holds for ``only`` of ``zarf_stack``, the
          variable ``zarf_stack_only``, ``components`` of ``zarf_package_remove`` and ``zarf_package_mirror_resources``, ``keys``
          of ``zarf_package_documentation``, and ``paths`` in an ``ignore_drift`` rule. To upgrade, leave the parameter out, or
          the variable undefined, where you mean everything.
        - >-
          An unquoted value that YAML would drop or respell, such as ``password: !Zq9wXy7v``, is refused with its file and line.
          This holds for values files, kubeconfigs, and the manifests and patches of ``zarf_kubectl``. To upgrade, put the value
          in quotes, or put a space after the ``#`` of a comment.
        - >-
          A file in UTF-16 needs its byte order mark, which editors write. To upgrade, save a file that lacks it as UTF-8.
        - >-
          An object cannot be in two releases of a first deploy, or move to another component or chart, unless the task allows it.
          To upgrade, set ``take_ownership: true`` on such a task. The object then keeps its UID.
        - >-
          More faults are refused before the first write, in check mode too. They include an omitted sensitive variable, a chart
          that cannot render, an object that the API server or a quota would reject, a git push over a diverged branch, images
          that do not fit in zarf's registry, and a differential package whose base's images are missing. To upgrade, run
          ``--check``, and follow the cure in each message.
        - >-
          A fault that the preview finds in any package now refuses the whole stack before any write. To deploy the other packages
          meanwhile, name the faulty one in ``skip``.
        - >-
          ``rollback_on_failure: true`` on a ``zarf_stack`` task now undoes the whole run, and pruning then waits until every item
          has succeeded. To upgrade, set it on the items if each package should undo only its own failure.
        - >-
          A stack's items that are each ``state: absent`` are removed in reverse order. To upgrade, list them in the order in
          which they were deployed.
        - >-
          A stack is refused if two items deploy one component from different builds or inputs. To upgrade, keep one of them. A
          base may still be followed by its differential package.
        - >-
          A bundle's overrides are now read as uds-cli reads them. ``${name}`` works in any case and in keys, a backslash escapes,
          ``{a,b}`` is a list, and ``0440`` is a number. To upgrade, double each backslash that is meant as text, in a password
          too, quote the numbers that are text, and run ``--check --diff``.
        - >-
          Every key of ``uds-config.yaml`` is accepted, and its option ``skip_signature_validation`` now takes effect. If
          signatures should still be checked, delete that option, or set ``verify`` on the task.
        - >-
          A package counts as dropped if its record names the bundle and the bundle no longer has it, even if uds-cli deployed it.
          ``prune: true`` then removes it. To keep it, name it in ``skip``.
        - >-
          The role ``deploy_packages`` and the playbook ``converge_fleet`` deploy the stack that the audit compares, so
          ``zarf_stack``, ``zarf_bundle`` and ``zarf_plan_directory`` count too, and a host with no stack fails. To upgrade, give
          each host only one of those variables or ``zarf_packages_to_deploy``, and set ``zarf_packages_to_deploy: []`` where
          nothing is meant.
        - >-
          ``converge_fleet`` runs its tasks where a host's ``zarf_delegate_to`` says, as the audit does. To upgrade, unset that
          variable for a host whose paths and kubeconfig are on the host itself.
        - >-
          ``deploy_packages`` now calls ``zarf_stack``, so it uses ``zarf_init_wrapper`` or ``zarf_deploy_wrapper`` only if that
          program holds ``zarf_stack``. To upgrade, set ``zarf_stack_wrapper``.
        - >-
          ``deploy_packages`` refuses an item whose ``version`` is not that of its file, and the removal of a package that another
          requires. To upgrade, correct the ``version``, and remove the package that requires the other first.
        - >-
          The audit includes the check-up, so a cluster with a critical finding, such as an expired certificate, is now
          ``unhealthy``. To upgrade, follow the finding's cure, or set ``zarf_audit_require_health: false``.
        - >-
          The audit counts a package as differing if it has differences that no run can repair, which ``zarf.unrepaired`` lists.
          To upgrade, mend them by hand, or name them in ``ignore_drift``.
        - >-
          An audit under ``--limit`` keeps the other hosts' entries in the report. To get a report of the limited hosts alone,
          give it its own ``zarf_report_dir``.
        - >-
          ``zarf_package_pull`` and ``zarf_package_sbom`` no longer overwrite a file that they did not write, but rename it to end
          in ``.kept``. Files from earlier versions count as such. After the upgrade, delete the files that a warning names if you
          do not need them.
        - >-
          Before a mirror takes the tag of an image that zarf did not push, it gives that image the tag ``<tag>-kept-<digest>``.
          With ``no_img_checksum``, that holds for every replaced build. Delete those tags when you no longer need them.
        - >-
          ``zarf_package_documentation`` is ``changed`` when it writes a file. To upgrade, set ``changed_when: false`` where that
          should notify no handler.
        - >-
          A changed task's ``msg`` is worded anew, warnings of one kind become one, and the roles' tasks have new names. ``-v``
          prints a summary in place of the result. To upgrade, test the result's keys and not its text, check any
          ``--start-at-task``, and use ``-vv`` to see the whole result.
        - >-
          The MetalSoft bundle calls ``zarf_stack``, and ``work_on`` alone decides where its items run. To upgrade, take
          ``delegate_to`` out of its items, and set ``work_on``.
        - >-
          The project's Go packages are no longer an interface, and most are now internal. If a program of yours imports them,
          have it run the modules' programs, which take and print JSON.
        - >-
          A deploy is refused if the task leaves out a secret variable that the last deploy was given, even if the package has a
          default for it, which used to replace the secret silently. The same holds after a deploy by zarf's command line, unless
          the default is found in the Helm releases. To upgrade, give the variable in ``set_variables``. To return to the default
          on purpose, set the variable to that default for one run.
        - >-
          Before a deploy or an init replaces a host file that it did not write, it copies that file to ``.<name>.kept`` beside
          it, and warns. It refuses to make a symlink in place of a folder that is not empty. To upgrade, move such a folder away,
          or set ``keep_data: false``.
        - >-
          ``zarf_registry_prune`` keeps every image that a deployed package's Helm release names, in a custom resource too. To
          upgrade, grant its user ``get`` and ``list`` on Secrets in the deployed packages' namespaces, in each of
          ``other_clusters`` too.
        - >-
          The layers of later components are now uploaded while earlier components deploy. So a push that fails now fails its own
          component after the earlier ones have deployed, as under zarf, where it used to fail before anything was deployed. To
          have all images in place first, run ``zarf_package_mirror_resources`` before the deploy.
      minor_changes:
        - >-
          ``chart_overrides`` sets any Helm value, ``outputs`` returns a package's variables, and ``upgrade_crds`` applies a
          chart's changed CRDs.
        - >-
          ``sensitive_variables`` and ``sensitive_values`` mark secrets that no name gives away. A mark lasts until the package is
          removed.
        - >-
          ``log_file`` keeps a masked log of a task, as detailed as ``log_level`` says.
        - >-
          The diff shows host files, and lists images and git refs with their digests.
        - >-
          Only the layers and tags that the registry lacks are pushed, straight from the package.
        - >-
          A release that a killed run of this collection left pending or uninstalling is recovered with no option set.
        - >-
          A StatefulSet's pod that a bad revision has left stuck is replaced. Where that is not safe, the task names the pod.
        - >-
          A mirror, a pull, a removal or an update of credentials stops a zarf that has moved no data for 15 minutes, and says
          what it was doing.
        - >-
          Kubernetes deletes a package's receipts with its record, as after ``zarf package remove`` or ``uds remove``.
        - >-
          ``zarf_init`` can create a cluster with the ``k3s`` component and go on to initialise it. ``git-server`` works on an
          existing claim.
        - >-
          A cluster that uds-cli initialised is adopted without a deploy, and ``uds list`` stays true after a stack has run.
        - >-
          ``zarf_package_sbom`` writes the SBOMs of a package or a bundle to a folder, also as CycloneDX 1.6 or SPDX 2.3.
        - >-
          ``zarf_package_pull`` and ``zarf_package_inspect`` take UDS bundles, and ``zarf_package_info`` returns each package's
          history and running version.
        - >-
          ``deploy_packages`` has variables for a folder, parallel deploys, ``only`` and ``skip``, a plan that binds, pruning,
          rollback on failure, a label and a log file. It sets its facts on failure too.
        - >-
          An OIDC login is renewed during a task, in a way that outlasts the task.
        - >-
          Tasks run under ``become_flags: -i``, and with tcsh as the login shell. Steps are printed live on the connections
          ``ssh`` and ``local``, and a module stops when Ansible is interrupted over SSH.
        - >-
          The manual and its playbooks are in the collection, in ``docs`` and ``examples``.
        - >-
          ``zarf_package_remove`` can remove a package that needs no cluster by its name alone, with the removal actions in its
          receipt.
        - >-
          Tasks start faster, and unpack or download only the components and images that they use. Large uploads to zarf's own
          registry take less processor time, and a stack's previews share one port-forward to it.
        - >-
          Checking the images in zarf's own registry now takes a fraction of the time, since a task reads the registry's volume
          through ``exec`` in its pod. Without the right to ``exec``, or with ``verify_layers``, it asks the registry for each tag
          and layer.
      security_fixes:
        - >-
          A secret is masked in all its encodings even if it is a piece of another secret. So is a password in an address, and
          what a chart makes of a secret inside another input.
        - >-
          A value that one item of a stack calls sensitive is masked in the outputs and the diff of the item that exports it. A
          removal or a rollback masks what any earlier task marked as secret.
        - >-
          A package's history leaves out a password in an address or a connection string.
        - >-
          ``zarf_update_creds`` tries a pull Secret's login only on the registry's own host and port.
        - >-
          A diff that only relabels a Namespace masks secrets, after a rollback too. The history keeps no Namespace annotations or
          looked-up names from before an input was called secret.
      bugfixes:
        - >-
          The action plugin no longer depends on the result parser that ansible-core 2.21 changed.
        - >-
          A removal deletes nothing that another release owns, and removes ``k3s`` only on the record of this host's own cluster.
        - >-
          An object that a new build turns into a hook is no longer deleted after the upgrade.
        - >-
          A task is no longer ``changed`` on every run when two of a package's releases hold one object, or when AKS has added to
          a webhook.
        - >-
          Tasks that create one namespace at the same moment all succeed.
        - >-
          A pull Secret that works with an external registry is left alone, and one that does not gets a login that works.
        - >-
          A registry may answer 401 or 403 for a repository that does not exist yet.
        - >-
          A push that fills the disk of zarf's registry says so, and deletes its unfinished uploads.
        - >-
          An init that fails after its seed no longer leaves the registry naming the finished injector.
        - >-
          The git server's push password can be changed in a release from Helm 3, and may hold ``$$`` or ``$(NAME)``.
        - >-
          ``zarf_registry_prune`` never deletes an image that zarf does not rename, works on a full disk, and can prune Google's
          registries.
        - >-
          ``deploy_packages`` no longer prints ``ok`` for a stack that failed.
        - >-
          A broken connection to a registry, a git server or a web server is no longer reported as a fault of the Kubernetes API.
    fragments:
      - "1.0.0.yml"
      - "registry-volume.yml"
  0.1.0:
    release_date: "2026-12-25"
    changes:
      release_summary: >-
        The first release initialises clusters, and deploys, removes, mirrors and inspects zarf packages. Every later build before
        1.0.0 kept this number, so ``version_added`` gives it for all that the last of those builds had.
