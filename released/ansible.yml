# Written by make renew-released. Edit it only to record a deliberate break.
filter deployment_order: {"added":"0.1.0"}
filter stack_calls: {"added":"0.1.0"}
playbook audit: {"added":"0.1.0"}
playbook converge_fleet: {"added":"0.1.0"}
playbook converge_folder: {"added":"0.1.0"}
playbook install_binaries: {"added":"0.1.0"}
playbook phased_init: {"added":"0.1.0"}
role deploy_packages main: {"added":"0.1.0"}
role deploy_packages main.zarf_binary: {"type":"str","default":"zarf"}
role deploy_packages main.zarf_check_packages: {"type":"bool","default":true}
role deploy_packages main.zarf_check_prerequisites: {"type":"bool","default":true}
role deploy_packages main.zarf_connected: {"type":"raw","default":""}
role deploy_packages main.zarf_context: {"type":"str","default":""}
role deploy_packages main.zarf_delegate_to: {"type":"str","default":"localhost"}
role deploy_packages main.zarf_deploy_wrapper: {"type":"str","default":""}
role deploy_packages main.zarf_engine_namespaces: {"type":"dict","default":{}}
role deploy_packages main.zarf_force_conflicts: {"type":"raw","default":""}
role deploy_packages main.zarf_info_wrapper: {"type":"str","default":""}
role deploy_packages main.zarf_init_wrapper: {"type":"str","default":""}
role deploy_packages main.zarf_injector_image: {"type":"str","default":""}
role deploy_packages main.zarf_kubeconfig: {"type":"raw","default":""}
role deploy_packages main.zarf_log_file: {"type":"str","default":""}
role deploy_packages main.zarf_log_level: {"type":"str","default":""}
role deploy_packages main.zarf_package_overrides: {"type":"dict","default":{}}
role deploy_packages main.zarf_packages_to_deploy: {"type":"list","elements":"raw","default":[]}
role deploy_packages main.zarf_prerequisites_enforce: {"type":"bool","default":true}
role deploy_packages main.zarf_prerequisites_wait: {"type":"str","default":""}
role deploy_packages main.zarf_public_key: {"type":"str","default":""}
role deploy_packages main.zarf_registry_mode: {"type":"str","default":""}
role deploy_packages main.zarf_result_dir: {"type":"str","default":""}
role deploy_packages main.zarf_run_once: {"type":"bool","default":true}
role deploy_packages main.zarf_stack_folder: {"type":"str","default":""}
role deploy_packages main.zarf_stack_name: {"type":"str","default":""}
role deploy_packages main.zarf_stack_only: {"type":"list","elements":"str"}
role deploy_packages main.zarf_stack_parallel: {"type":"raw","default":""}
role deploy_packages main.zarf_stack_patterns: {"type":"list","elements":"str","default":[]}
role deploy_packages main.zarf_stack_plan_digest: {"type":"str"}
role deploy_packages main.zarf_stack_plan_file: {"type":"str","default":""}
role deploy_packages main.zarf_stack_preferred: {"type":"list","elements":"str","default":[]}
role deploy_packages main.zarf_stack_prune: {"type":"raw","default":""}
role deploy_packages main.zarf_stack_skip: {"type":"list","elements":"str","default":[]}
role deploy_packages main.zarf_stack_wrapper: {"type":"str","default":""}
role deploy_packages main.zarf_take_ownership: {"type":"raw","default":""}
role deploy_packages main.zarf_timeout: {"type":"str","default":""}
role deploy_packages main.zarf_verify: {"type":"str","default":""}
role package_inspect main: {"added":"0.1.0"}
role package_inspect main.zarf_binary: {"type":"str","default":"zarf"}
role package_inspect main.zarf_context: {"type":"str","default":""}
role package_inspect main.zarf_delegate_to: {"type":"str","default":"localhost"}
role package_inspect main.zarf_kubeconfig: {"type":"raw","default":""}
role package_inspect main.zarf_package: {"type":"str","default":""}
role package_inspect main.zarf_public_key: {"type":"str","default":""}
role package_inspect main.zarf_quiet: {"type":"bool","default":true}
role package_inspect main.zarf_run_once: {"type":"bool","default":true}
role package_inspect main.zarf_verify: {"type":"str","default":""}
role packages main: {"added":"0.1.0"}
role packages main.zarf_binary: {"type":"str","default":"zarf"}
role packages main.zarf_context: {"type":"str","default":""}
role packages main.zarf_delegate_to: {"type":"str","default":"localhost"}
role packages main.zarf_kubeconfig: {"type":"raw","default":""}
role packages main.zarf_run_once: {"type":"bool","default":true}
role plan_packages main: {"added":"0.1.0"}
role plan_packages main.zarf_binary: {"type":"str","default":"zarf"}
role plan_packages main.zarf_context: {"type":"str","default":""}
role plan_packages main.zarf_delegate_to: {"type":"str","default":"localhost"}
role plan_packages main.zarf_kubeconfig: {"type":"raw","default":""}
role plan_packages main.zarf_plan_directory: {"type":"str","default":""}
role plan_packages main.zarf_plan_patterns: {"type":"list","elements":"str","default":["*.tar.zst","*.tar","*.tar.zst.part000","*.tar.part000"]}
role plan_packages main.zarf_plan_preferred: {"type":"list","elements":"str","default":[]}
role plan_packages main.zarf_plan_use_cluster: {"type":"bool","default":true}
role plan_packages main.zarf_public_key: {"type":"str","default":""}
role plan_packages main.zarf_run_once: {"type":"bool","default":true}
role plan_packages main.zarf_verify: {"type":"str","default":""}
role prerequisites main: {"added":"0.1.0"}
role prerequisites main.zarf_binary: {"type":"str","default":"zarf"}
role prerequisites main.zarf_check_packages: {"type":"bool","default":true}
role prerequisites main.zarf_context: {"type":"str","default":""}
role prerequisites main.zarf_delegate_to: {"type":"str","default":"localhost"}
role prerequisites main.zarf_engine_namespaces: {"type":"dict","default":{}}
role prerequisites main.zarf_kubeconfig: {"type":"raw","default":""}
role prerequisites main.zarf_package: {"type":"str","default":""}
role prerequisites main.zarf_prerequisites: {"type":"raw","default":{}}
role prerequisites main.zarf_prerequisites_enforce: {"type":"bool","default":true}
role prerequisites main.zarf_prerequisites_wait: {"type":"str","default":""}
role prerequisites main.zarf_public_key: {"type":"str","default":""}
role prerequisites main.zarf_quiet: {"type":"bool","default":true}
role prerequisites main.zarf_run_once: {"type":"bool","default":true}
role prerequisites main.zarf_verify: {"type":"str","default":""}
role state main: {"added":"0.1.0"}
role state main.zarf_binary: {"type":"str","default":"zarf"}
role state main.zarf_context: {"type":"str","default":""}
role state main.zarf_delegate_to: {"type":"str","default":"localhost"}
role state main.zarf_include_credentials: {"type":"bool","default":false}
role state main.zarf_kubeconfig: {"type":"raw","default":""}
role state main.zarf_namespace: {"type":"str","default":"zarf"}
role state main.zarf_no_log: {"type":"bool","default":true}
role state main.zarf_run_once: {"type":"bool","default":true}
zarf_audit_report parameter: {"added":"0.1.0"}
zarf_audit_report parameter.binary_dir: {"type":"str"}
zarf_audit_report parameter.context: {"type":"str"}
zarf_audit_report parameter.dest: {"type":"path","required":true}
zarf_audit_report parameter.directory: {"type":"path"}
zarf_audit_report parameter.hosts: {"type":"list","elements":"str","required":true}
zarf_audit_report parameter.kubeconfig: {"type":"raw"}
zarf_audit_report parameter.log_file: {"type":"path"}
zarf_audit_report parameter.log_format: {"type":"str"}
zarf_audit_report parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_audit_report parameter.parameters: {"type":"dict"}
zarf_audit_report parameter.require_health: {"type":"bool","default":true}
zarf_audit_report parameter.results: {"type":"list","elements":"raw","required":true}
zarf_audit_report parameter.status_file: {"type":"path"}
zarf_audit_report parameter.tmpdir: {"type":"path"}
zarf_audit_report parameter.wrapper_binary: {"type":"str"}
zarf_audit_report parameter.zarf_binary: {"type":"str"}
zarf_audit_report result: {"added":"0.1.0"}
zarf_audit_report result.findings: {"type":"dict","returned":"always"}
zarf_audit_report result.html_file: {"type":"str","returned":"always"}
zarf_audit_report result.json_file: {"type":"str","returned":"always"}
zarf_audit_report result.passed: {"type":"bool","returned":"always"}
zarf_audit_report result.summary: {"type":"dict","returned":"always"}
zarf_cluster_info parameter: {"added":"0.1.0"}
zarf_cluster_info parameter.binary_dir: {"type":"str"}
zarf_cluster_info parameter.context: {"type":"str"}
zarf_cluster_info parameter.directory: {"type":"path"}
zarf_cluster_info parameter.kubeconfig: {"type":"raw"}
zarf_cluster_info parameter.log_file: {"type":"path"}
zarf_cluster_info parameter.log_format: {"type":"str"}
zarf_cluster_info parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_cluster_info parameter.parameters: {"type":"dict"}
zarf_cluster_info parameter.status_file: {"type":"path"}
zarf_cluster_info parameter.tmpdir: {"type":"path"}
zarf_cluster_info parameter.wrapper_binary: {"type":"str"}
zarf_cluster_info parameter.zarf_binary: {"type":"str"}
zarf_cluster_info result: {"added":"0.1.0"}
zarf_cluster_info result.crds: {"type":"list","elements":"str","returned":"always"}
zarf_cluster_info result.default_storage_class: {"type":"str","returned":"always"}
zarf_cluster_info result.deployments: {"type":"list","elements":"dict","returned":"always"}
zarf_cluster_info result.deployments.available: {"type":"int","returned":"always"}
zarf_cluster_info result.deployments.name: {"type":"str","returned":"always"}
zarf_cluster_info result.deployments.namespace: {"type":"str","returned":"always"}
zarf_cluster_info result.deployments.ready: {"type":"int","returned":"always"}
zarf_cluster_info result.deployments.version: {"type":"str","returned":"always"}
zarf_cluster_info result.kubernetes_semver: {"type":"str","returned":"always"}
zarf_cluster_info result.kubernetes_version: {"type":"str","returned":"always"}
zarf_cluster_info result.query: {"type":"str","returned":"when it applies"}
zarf_cluster_info result.statefulsets: {"type":"list","elements":"dict","returned":"always"}
zarf_cluster_info result.statefulsets.available: {"type":"int","returned":"always"}
zarf_cluster_info result.statefulsets.name: {"type":"str","returned":"always"}
zarf_cluster_info result.statefulsets.namespace: {"type":"str","returned":"always"}
zarf_cluster_info result.statefulsets.ready: {"type":"int","returned":"always"}
zarf_cluster_info result.statefulsets.version: {"type":"str","returned":"always"}
zarf_cluster_info result.storage_classes: {"type":"list","elements":"dict","returned":"always"}
zarf_cluster_info result.storage_classes.default: {"type":"bool","returned":"always"}
zarf_cluster_info result.storage_classes.name: {"type":"str","returned":"always"}
zarf_cluster_info result.storage_classes.provisioner: {"type":"str","returned":"always"}
zarf_init parameter: {"added":"0.1.0"}
zarf_init parameter.agent_mutation_policy: {"type":"str","choices":["all","labeled"]}
zarf_init parameter.agent_tls_ca: {"type":"path"}
zarf_init parameter.agent_tls_cert: {"type":"path"}
zarf_init parameter.agent_tls_key: {"type":"path"}
zarf_init parameter.architecture: {"type":"str"}
zarf_init parameter.binary_dir: {"type":"str"}
zarf_init parameter.ca_file: {"type":"path"}
zarf_init parameter.cache: {"type":"path"}
zarf_init parameter.certificate_identity: {"type":"str"}
zarf_init parameter.certificate_identity_regexp: {"type":"str"}
zarf_init parameter.certificate_oidc_issuer: {"type":"str"}
zarf_init parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_init parameter.chart_overrides: {"type":"dict"}
zarf_init parameter.components: {"type":"list","elements":"str"}
zarf_init parameter.context: {"type":"str"}
zarf_init parameter.directory: {"type":"path"}
zarf_init parameter.force: {"type":"bool","default":false}
zarf_init parameter.force_conflicts: {"type":"bool"}
zarf_init parameter.git_pull_password: {"type":"str","secret":true}
zarf_init parameter.git_pull_username: {"type":"str"}
zarf_init parameter.git_push_password: {"type":"str","secret":true}
zarf_init parameter.git_push_username: {"type":"str"}
zarf_init parameter.git_url: {"type":"str"}
zarf_init parameter.ignore_drift: {"type":"list","elements":"dict"}
zarf_init parameter.ignore_drift.kind: {"type":"str"}
zarf_init parameter.ignore_drift.name: {"type":"str"}
zarf_init parameter.ignore_drift.namespace: {"type":"str"}
zarf_init parameter.ignore_drift.paths: {"type":"list","elements":"str"}
zarf_init parameter.include_credentials: {"type":"bool","default":false}
zarf_init parameter.init_package: {"type":"path"}
zarf_init parameter.injector_image: {"type":"str"}
zarf_init parameter.injector_port: {"type":"int"}
zarf_init parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_init parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_init parameter.kubeconfig: {"type":"raw"}
zarf_init parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_init parameter.log_file: {"type":"path"}
zarf_init parameter.log_format: {"type":"str"}
zarf_init parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_init parameter.oci_concurrency: {"type":"int"}
zarf_init parameter.oci_password: {"type":"str","secret":true}
zarf_init parameter.oci_username: {"type":"str"}
zarf_init parameter.outputs: {"type":"list","elements":"str"}
zarf_init parameter.parameters: {"type":"dict"}
zarf_init parameter.plain_http: {"type":"bool"}
zarf_init parameter.plan_digest: {"type":"str"}
zarf_init parameter.public_key: {"type":"path"}
zarf_init parameter.recover_pending: {"type":"bool","default":false}
zarf_init parameter.registry_mode: {"type":"str","choices":["nodeport","proxy","external"]}
zarf_init parameter.registry_port: {"type":"int"}
zarf_init parameter.registry_pull_password: {"type":"str","secret":true}
zarf_init parameter.registry_pull_username: {"type":"str"}
zarf_init parameter.registry_push_password: {"type":"str","secret":true}
zarf_init parameter.registry_push_username: {"type":"str"}
zarf_init parameter.registry_secret: {"type":"str","secret":true}
zarf_init parameter.registry_url: {"type":"str"}
zarf_init parameter.retries: {"type":"int"}
zarf_init parameter.sensitive_values: {"type":"list","elements":"str"}
zarf_init parameter.sensitive_variables: {"type":"list","elements":"str"}
zarf_init parameter.set_values: {"type":"dict"}
zarf_init parameter.set_variables: {"type":"dict"}
zarf_init parameter.shasum: {"type":"str"}
zarf_init parameter.skip_signature_validation: {"type":"bool"}
zarf_init parameter.skip_values_schema_validation: {"type":"bool"}
zarf_init parameter.status_file: {"type":"path"}
zarf_init parameter.storage_class: {"type":"str"}
zarf_init parameter.take_ownership: {"type":"bool"}
zarf_init parameter.timeout: {"type":"str"}
zarf_init parameter.tmpdir: {"type":"path"}
zarf_init parameter.trusted_root: {"type":"path"}
zarf_init parameter.upgrade_crds: {"type":"bool","default":false}
zarf_init parameter.use_signed_timestamps: {"type":"bool"}
zarf_init parameter.values: {"type":"list","elements":"path"}
zarf_init parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_init parameter.verify_layers: {"type":"bool","default":false}
zarf_init parameter.wrapper_binary: {"type":"str"}
zarf_init parameter.zarf_binary: {"type":"str"}
zarf_init parameter.zarf_config: {"type":"path"}
zarf_init result: {"added":"0.1.0"}
zarf_init result.zarf: {"type":"dict","returned":"always"}
zarf_init result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_init result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.command: {"type":"str","returned":"always"}
zarf_init result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.directory: {"type":"str","returned":"always"}
zarf_init result.zarf.module: {"type":"str","returned":"always"}
zarf_init result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_init result.zarf.outputs: {"type":"dict","returned":"always"}
zarf_init result.zarf.outputsUnknown: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.package: {"type":"dict","returned":"always"}
zarf_init result.zarf.package.components: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.package.connectStrings: {"type":"dict","returned":"always"}
zarf_init result.zarf.package.identity: {"type":"str","returned":"always"}
zarf_init result.zarf.package.kept: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.package.leftovers: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.package.name: {"type":"str","returned":"always"}
zarf_init result.zarf.package.pruned: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.package.releases: {"type":"list","elements":"dict","returned":"always"}
zarf_init result.zarf.package.releases.component: {"type":"str","returned":"always"}
zarf_init result.zarf.package.releases.name: {"type":"str","returned":"always"}
zarf_init result.zarf.package.releases.namespace: {"type":"str","returned":"always"}
zarf_init result.zarf.package.releases.revision: {"type":"int","returned":"always"}
zarf_init result.zarf.package.releases.status: {"type":"str","returned":"always"}
zarf_init result.zarf.package.version: {"type":"str","returned":"always"}
zarf_init result.zarf.planDigest: {"type":"str","returned":"always"}
zarf_init result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_init result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_init result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_init result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_init result.zarf.rollback: {"type":"dict","returned":"always"}
zarf_init result.zarf.rollback.actionsRan: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.rollback.complete: {"type":"bool","returned":"always"}
zarf_init result.zarf.rollback.filesWritten: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.rollback.restored: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.rollback.uninstalled: {"type":"list","elements":"str","returned":"always"}
zarf_init result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_init result.zarf.version: {"type":"str","returned":"always"}
zarf_kubectl parameter: {"added":"0.1.0"}
zarf_kubectl parameter.args: {"type":"list","elements":"str","required":true}
zarf_kubectl parameter.binary_dir: {"type":"str"}
zarf_kubectl parameter.context: {"type":"str"}
zarf_kubectl parameter.directory: {"type":"path"}
zarf_kubectl parameter.kubeconfig: {"type":"raw"}
zarf_kubectl parameter.log_file: {"type":"path"}
zarf_kubectl parameter.log_format: {"type":"str"}
zarf_kubectl parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_kubectl parameter.parameters: {"type":"dict"}
zarf_kubectl parameter.status_file: {"type":"path"}
zarf_kubectl parameter.stdin: {"type":"str"}
zarf_kubectl parameter.tmpdir: {"type":"path"}
zarf_kubectl parameter.wrapper_binary: {"type":"str"}
zarf_kubectl parameter.zarf_binary: {"type":"str"}
zarf_kubectl result: {"added":"0.1.0"}
zarf_kubectl result.zarf: {"type":"dict","returned":"always"}
zarf_kubectl result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_kubectl result.zarf.command: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_kubectl result.zarf.data: {"type":"raw","returned":"always"}
zarf_kubectl result.zarf.directory: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.exitCode: {"type":"int","returned":"always"}
zarf_kubectl result.zarf.module: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.output: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_kubectl result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.stderr: {"type":"str","returned":"always"}
zarf_kubectl result.zarf.version: {"type":"str","returned":"always"}
zarf_package_deploy parameter: {"added":"0.1.0"}
zarf_package_deploy parameter.architecture: {"type":"str"}
zarf_package_deploy parameter.binary_dir: {"type":"str"}
zarf_package_deploy parameter.ca_file: {"type":"path"}
zarf_package_deploy parameter.cache: {"type":"path"}
zarf_package_deploy parameter.certificate_identity: {"type":"str"}
zarf_package_deploy parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_deploy parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_deploy parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_deploy parameter.chart_overrides: {"type":"dict"}
zarf_package_deploy parameter.components: {"type":"list","elements":"str"}
zarf_package_deploy parameter.connected: {"type":"bool"}
zarf_package_deploy parameter.context: {"type":"str"}
zarf_package_deploy parameter.directory: {"type":"path"}
zarf_package_deploy parameter.force: {"type":"bool","default":false}
zarf_package_deploy parameter.force_conflicts: {"type":"bool"}
zarf_package_deploy parameter.ignore_drift: {"type":"list","elements":"dict"}
zarf_package_deploy parameter.ignore_drift.kind: {"type":"str"}
zarf_package_deploy parameter.ignore_drift.name: {"type":"str"}
zarf_package_deploy parameter.ignore_drift.namespace: {"type":"str"}
zarf_package_deploy parameter.ignore_drift.paths: {"type":"list","elements":"str"}
zarf_package_deploy parameter.include_credentials: {"type":"bool","default":false}
zarf_package_deploy parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_deploy parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_deploy parameter.kubeconfig: {"type":"raw"}
zarf_package_deploy parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_package_deploy parameter.log_file: {"type":"path"}
zarf_package_deploy parameter.log_format: {"type":"str"}
zarf_package_deploy parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_deploy parameter.namespace: {"type":"str"}
zarf_package_deploy parameter.oci_concurrency: {"type":"int"}
zarf_package_deploy parameter.oci_password: {"type":"str","secret":true}
zarf_package_deploy parameter.oci_username: {"type":"str"}
zarf_package_deploy parameter.outputs: {"type":"list","elements":"str"}
zarf_package_deploy parameter.package: {"type":"path","required":true}
zarf_package_deploy parameter.parameters: {"type":"dict"}
zarf_package_deploy parameter.plain_http: {"type":"bool"}
zarf_package_deploy parameter.plan_digest: {"type":"str"}
zarf_package_deploy parameter.prune: {"type":"bool","default":false}
zarf_package_deploy parameter.public_key: {"type":"path"}
zarf_package_deploy parameter.recover_pending: {"type":"bool","default":false}
zarf_package_deploy parameter.retries: {"type":"int"}
zarf_package_deploy parameter.rollback_on_failure: {"type":"bool","default":false}
zarf_package_deploy parameter.sensitive_values: {"type":"list","elements":"str"}
zarf_package_deploy parameter.sensitive_variables: {"type":"list","elements":"str"}
zarf_package_deploy parameter.set_values: {"type":"dict"}
zarf_package_deploy parameter.set_variables: {"type":"dict"}
zarf_package_deploy parameter.shasum: {"type":"str"}
zarf_package_deploy parameter.skip_signature_validation: {"type":"bool"}
zarf_package_deploy parameter.skip_values_schema_validation: {"type":"bool"}
zarf_package_deploy parameter.status_file: {"type":"path"}
zarf_package_deploy parameter.take_ownership: {"type":"bool"}
zarf_package_deploy parameter.timeout: {"type":"str"}
zarf_package_deploy parameter.tmpdir: {"type":"path"}
zarf_package_deploy parameter.trusted_root: {"type":"path"}
zarf_package_deploy parameter.upgrade_crds: {"type":"bool","default":false}
zarf_package_deploy parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_deploy parameter.values: {"type":"list","elements":"path"}
zarf_package_deploy parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_deploy parameter.verify_layers: {"type":"bool","default":false}
zarf_package_deploy parameter.wrapper_binary: {"type":"str"}
zarf_package_deploy parameter.zarf_binary: {"type":"str"}
zarf_package_deploy parameter.zarf_config: {"type":"path"}
zarf_package_deploy result: {"added":"0.1.0"}
zarf_package_deploy result.zarf: {"type":"dict","returned":"always"}
zarf_package_deploy result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.command: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.directory: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.module: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.outputs: {"type":"dict","returned":"always"}
zarf_package_deploy result.zarf.outputsUnknown: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.package: {"type":"dict","returned":"always"}
zarf_package_deploy result.zarf.package.components: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.package.connectStrings: {"type":"dict","returned":"always"}
zarf_package_deploy result.zarf.package.identity: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.kept: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.package.leftovers: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.package.name: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.pruned: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.package.releases: {"type":"list","elements":"dict","returned":"always"}
zarf_package_deploy result.zarf.package.releases.component: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.releases.name: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.releases.namespace: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.releases.revision: {"type":"int","returned":"always"}
zarf_package_deploy result.zarf.package.releases.status: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.package.version: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.planDigest: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_package_deploy result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.rollback: {"type":"dict","returned":"always"}
zarf_package_deploy result.zarf.rollback.actionsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.rollback.complete: {"type":"bool","returned":"always"}
zarf_package_deploy result.zarf.rollback.filesWritten: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.rollback.restored: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.rollback.uninstalled: {"type":"list","elements":"str","returned":"always"}
zarf_package_deploy result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_package_deploy result.zarf.version: {"type":"str","returned":"always"}
zarf_package_documentation parameter: {"added":"0.1.0"}
zarf_package_documentation parameter.architecture: {"type":"str"}
zarf_package_documentation parameter.binary_dir: {"type":"str"}
zarf_package_documentation parameter.ca_file: {"type":"path"}
zarf_package_documentation parameter.cache: {"type":"path"}
zarf_package_documentation parameter.certificate_identity: {"type":"str"}
zarf_package_documentation parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_documentation parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_documentation parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_documentation parameter.context: {"type":"str"}
zarf_package_documentation parameter.destination: {"type":"path"}
zarf_package_documentation parameter.directory: {"type":"path"}
zarf_package_documentation parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_documentation parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_documentation parameter.keys: {"type":"list","elements":"str"}
zarf_package_documentation parameter.kubeconfig: {"type":"raw"}
zarf_package_documentation parameter.log_file: {"type":"path"}
zarf_package_documentation parameter.log_format: {"type":"str"}
zarf_package_documentation parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_documentation parameter.oci_concurrency: {"type":"int"}
zarf_package_documentation parameter.oci_password: {"type":"str","secret":true}
zarf_package_documentation parameter.oci_username: {"type":"str"}
zarf_package_documentation parameter.package: {"type":"path","required":true}
zarf_package_documentation parameter.parameters: {"type":"dict"}
zarf_package_documentation parameter.plain_http: {"type":"bool"}
zarf_package_documentation parameter.public_key: {"type":"path"}
zarf_package_documentation parameter.shasum: {"type":"str"}
zarf_package_documentation parameter.skip_signature_validation: {"type":"bool"}
zarf_package_documentation parameter.status_file: {"type":"path"}
zarf_package_documentation parameter.tmpdir: {"type":"path"}
zarf_package_documentation parameter.trusted_root: {"type":"path"}
zarf_package_documentation parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_documentation parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_documentation parameter.wrapper_binary: {"type":"str"}
zarf_package_documentation parameter.zarf_binary: {"type":"str"}
zarf_package_documentation parameter.zarf_config: {"type":"path"}
zarf_package_documentation result: {"added":"0.1.0"}
zarf_package_documentation result.directory: {"type":"str","returned":"always"}
zarf_package_documentation result.documents: {"type":"dict","returned":"always"}
zarf_package_documentation result.files: {"type":"dict","returned":"always"}
zarf_package_documentation result.parsed: {"type":"dict","returned":"always"}
zarf_package_documentation result.prerequisites: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.apiVersion: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.kind: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.metadata: {"type":"dict","returned":"always"}
zarf_package_documentation result.prerequisites.metadata.description: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.metadata.package: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.metadata.version: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.provides: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.provides.capabilities: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.provides.capabilities.name: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.provides.capabilities.version: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.provides.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.provides.namespaces: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.provides.priority: {"type":"int","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires: {"type":"dict","returned":"always"}
zarf_package_documentation result.prerequisites.requires.argocd: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.argocd.version: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.controllers: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.controllers.kind: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.controllers.minAvailable: {"type":"int","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.controllers.name: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.requires.controllers.namespace: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.controllers.version: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.fluxcd: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.fluxcd.version: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.kubernetes: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.kubernetes.version: {"type":"str","returned":"always"}
zarf_package_documentation result.prerequisites.requires.packages: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.packages.id: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.packages.name: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.packages.names: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.packages.version: {"type":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.storage: {"type":"dict","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.storage.accessModes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.storage.classes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_package_documentation result.prerequisites.requires.storage.defaultClass: {"type":"bool","returned":"when it applies"}
zarf_package_documentation result.unparsed: {"type":"dict","returned":"always"}
zarf_package_info parameter: {"added":"0.1.0"}
zarf_package_info parameter.binary_dir: {"type":"str"}
zarf_package_info parameter.context: {"type":"str"}
zarf_package_info parameter.directory: {"type":"path"}
zarf_package_info parameter.kubeconfig: {"type":"raw"}
zarf_package_info parameter.log_file: {"type":"path"}
zarf_package_info parameter.log_format: {"type":"str"}
zarf_package_info parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_info parameter.namespace: {"type":"str"}
zarf_package_info parameter.package: {"type":"str"}
zarf_package_info parameter.parameters: {"type":"dict"}
zarf_package_info parameter.status_file: {"type":"path"}
zarf_package_info parameter.tmpdir: {"type":"path"}
zarf_package_info parameter.wrapper_binary: {"type":"str"}
zarf_package_info parameter.zarf_binary: {"type":"str"}
zarf_package_info result: {"added":"0.1.0"}
zarf_package_info result.history: {"type":"list","elements":"dict","returned":"always"}
zarf_package_info result.history.action: {"type":"str","returned":"always"}
zarf_package_info result.history.changed_inputs: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.history.components: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.history.identity: {"type":"str","returned":"always"}
zarf_package_info result.history.number: {"type":"int","returned":"always"}
zarf_package_info result.history.outcome: {"type":"str","returned":"always"}
zarf_package_info result.history.revisions: {"type":"dict","returned":"always"}
zarf_package_info result.history.source: {"type":"str","returned":"always"}
zarf_package_info result.history.time: {"type":"str","returned":"always"}
zarf_package_info result.history.version: {"type":"str","returned":"always"}
zarf_package_info result.packages: {"type":"list","elements":"dict","returned":"always"}
zarf_package_info result.packages.component_versions: {"type":"dict","returned":"always"}
zarf_package_info result.packages.components: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.packages.connectivity: {"type":"str","returned":"always"}
zarf_package_info result.packages.history: {"type":"list","elements":"dict","returned":"always"}
zarf_package_info result.packages.history.action: {"type":"str","returned":"always"}
zarf_package_info result.packages.history.changed_inputs: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.packages.history.components: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.packages.history.identity: {"type":"str","returned":"always"}
zarf_package_info result.packages.history.number: {"type":"int","returned":"always"}
zarf_package_info result.packages.history.outcome: {"type":"str","returned":"always"}
zarf_package_info result.packages.history.revisions: {"type":"dict","returned":"always"}
zarf_package_info result.packages.history.source: {"type":"str","returned":"always"}
zarf_package_info result.packages.history.time: {"type":"str","returned":"always"}
zarf_package_info result.packages.history.version: {"type":"str","returned":"always"}
zarf_package_info result.packages.namespaceOverride: {"type":"str","returned":"always"}
zarf_package_info result.packages.package: {"type":"str","returned":"always"}
zarf_package_info result.packages.running_version: {"type":"str","returned":"always"}
zarf_package_info result.packages.unfinished: {"type":"list","elements":"str","returned":"always"}
zarf_package_info result.packages.version: {"type":"str","returned":"always"}
zarf_package_info result.running_version: {"type":"str","returned":"always"}
zarf_package_inspect parameter: {"added":"0.1.0"}
zarf_package_inspect parameter.architecture: {"type":"str"}
zarf_package_inspect parameter.binary_dir: {"type":"str"}
zarf_package_inspect parameter.ca_file: {"type":"path"}
zarf_package_inspect parameter.cache: {"type":"path"}
zarf_package_inspect parameter.certificate_identity: {"type":"str"}
zarf_package_inspect parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_inspect parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_inspect parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_inspect parameter.components: {"type":"list","elements":"str"}
zarf_package_inspect parameter.context: {"type":"str"}
zarf_package_inspect parameter.directory: {"type":"path"}
zarf_package_inspect parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_inspect parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_inspect parameter.kubeconfig: {"type":"raw"}
zarf_package_inspect parameter.log_file: {"type":"path"}
zarf_package_inspect parameter.log_format: {"type":"str"}
zarf_package_inspect parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_inspect parameter.namespace: {"type":"str"}
zarf_package_inspect parameter.oci_concurrency: {"type":"int"}
zarf_package_inspect parameter.oci_password: {"type":"str","secret":true}
zarf_package_inspect parameter.oci_username: {"type":"str"}
zarf_package_inspect parameter.package: {"type":"path","required":true}
zarf_package_inspect parameter.parameters: {"type":"dict"}
zarf_package_inspect parameter.plain_http: {"type":"bool"}
zarf_package_inspect parameter.public_key: {"type":"path"}
zarf_package_inspect parameter.shasum: {"type":"str"}
zarf_package_inspect parameter.skip_signature_validation: {"type":"bool"}
zarf_package_inspect parameter.status_file: {"type":"path"}
zarf_package_inspect parameter.tmpdir: {"type":"path"}
zarf_package_inspect parameter.trusted_root: {"type":"path"}
zarf_package_inspect parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_inspect parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_inspect parameter.wrapper_binary: {"type":"str"}
zarf_package_inspect parameter.zarf_binary: {"type":"str"}
zarf_package_inspect parameter.zarf_config: {"type":"path"}
zarf_package_inspect result: {"added":"0.1.0"}
zarf_package_inspect result.components: {"type":"list","elements":"dict","returned":"always"}
zarf_package_inspect result.components.default: {"type":"bool","returned":"always"}
zarf_package_inspect result.components.description: {"type":"str","returned":"always"}
zarf_package_inspect result.components.name: {"type":"str","returned":"always"}
zarf_package_inspect result.components.required: {"type":"bool","returned":"always"}
zarf_package_inspect result.components.selected: {"type":"bool","returned":"always"}
zarf_package_inspect result.definition: {"type":"dict","returned":"always"}
zarf_package_inspect result.package_architecture: {"type":"str","returned":"always"}
zarf_package_inspect result.package_documentation: {"type":"dict","returned":"always"}
zarf_package_inspect result.package_flavor: {"type":"str","returned":"always"}
zarf_package_inspect result.package_name: {"type":"str","returned":"always"}
zarf_package_inspect result.package_type: {"type":"str","returned":"always"}
zarf_package_inspect result.package_version: {"type":"str","returned":"always"}
zarf_package_inspect result.selected_components: {"type":"list","elements":"str","returned":"always"}
zarf_package_inspect result.signed: {"type":"bool","returned":"always"}
zarf_package_inspect result.verified: {"type":"bool","returned":"always"}
zarf_package_mirror_resources parameter: {"added":"0.1.0"}
zarf_package_mirror_resources parameter.architecture: {"type":"str"}
zarf_package_mirror_resources parameter.binary_dir: {"type":"str"}
zarf_package_mirror_resources parameter.ca_file: {"type":"path"}
zarf_package_mirror_resources parameter.cache: {"type":"path"}
zarf_package_mirror_resources parameter.certificate_identity: {"type":"str"}
zarf_package_mirror_resources parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_mirror_resources parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_mirror_resources parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_mirror_resources parameter.components: {"type":"list","elements":"str"}
zarf_package_mirror_resources parameter.context: {"type":"str"}
zarf_package_mirror_resources parameter.directory: {"type":"path"}
zarf_package_mirror_resources parameter.force: {"type":"bool","default":false}
zarf_package_mirror_resources parameter.git_push_password: {"type":"str","secret":true}
zarf_package_mirror_resources parameter.git_push_username: {"type":"str"}
zarf_package_mirror_resources parameter.git_url: {"type":"str"}
zarf_package_mirror_resources parameter.images: {"type":"bool"}
zarf_package_mirror_resources parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_mirror_resources parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_mirror_resources parameter.kubeconfig: {"type":"raw"}
zarf_package_mirror_resources parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_package_mirror_resources parameter.log_file: {"type":"path"}
zarf_package_mirror_resources parameter.log_format: {"type":"str"}
zarf_package_mirror_resources parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_mirror_resources parameter.no_img_checksum: {"type":"bool"}
zarf_package_mirror_resources parameter.oci_concurrency: {"type":"int"}
zarf_package_mirror_resources parameter.oci_password: {"type":"str","secret":true}
zarf_package_mirror_resources parameter.oci_username: {"type":"str"}
zarf_package_mirror_resources parameter.package: {"type":"path","required":true}
zarf_package_mirror_resources parameter.parameters: {"type":"dict"}
zarf_package_mirror_resources parameter.plain_http: {"type":"bool"}
zarf_package_mirror_resources parameter.public_key: {"type":"path"}
zarf_package_mirror_resources parameter.registry_push_password: {"type":"str","secret":true}
zarf_package_mirror_resources parameter.registry_push_username: {"type":"str"}
zarf_package_mirror_resources parameter.registry_url: {"type":"str"}
zarf_package_mirror_resources parameter.repos: {"type":"bool"}
zarf_package_mirror_resources parameter.retries: {"type":"int"}
zarf_package_mirror_resources parameter.shasum: {"type":"str"}
zarf_package_mirror_resources parameter.skip_signature_validation: {"type":"bool"}
zarf_package_mirror_resources parameter.status_file: {"type":"path"}
zarf_package_mirror_resources parameter.tmpdir: {"type":"path"}
zarf_package_mirror_resources parameter.trusted_root: {"type":"path"}
zarf_package_mirror_resources parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_mirror_resources parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_mirror_resources parameter.verify_layers: {"type":"bool","default":false}
zarf_package_mirror_resources parameter.wrapper_binary: {"type":"str"}
zarf_package_mirror_resources parameter.zarf_binary: {"type":"str"}
zarf_package_mirror_resources parameter.zarf_config: {"type":"path"}
zarf_package_mirror_resources result: {"added":"0.1.0"}
zarf_package_mirror_resources result.zarf: {"type":"dict","returned":"always"}
zarf_package_mirror_resources result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.command: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.directory: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.imagesPushed: {"type":"list","elements":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.module: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_package_mirror_resources result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.reposPushed: {"type":"list","elements":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_package_mirror_resources result.zarf.version: {"type":"str","returned":"always"}
zarf_package_pull parameter: {"added":"0.1.0"}
zarf_package_pull parameter.architecture: {"type":"str"}
zarf_package_pull parameter.binary_dir: {"type":"str"}
zarf_package_pull parameter.ca_file: {"type":"path"}
zarf_package_pull parameter.cache: {"type":"path"}
zarf_package_pull parameter.certificate_identity: {"type":"str"}
zarf_package_pull parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_pull parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_pull parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_pull parameter.context: {"type":"str"}
zarf_package_pull parameter.directory: {"type":"path"}
zarf_package_pull parameter.force: {"type":"bool","default":false}
zarf_package_pull parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_pull parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_pull parameter.kubeconfig: {"type":"raw"}
zarf_package_pull parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_package_pull parameter.log_file: {"type":"path"}
zarf_package_pull parameter.log_format: {"type":"str"}
zarf_package_pull parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_pull parameter.oci_concurrency: {"type":"int"}
zarf_package_pull parameter.oci_password: {"type":"str","secret":true}
zarf_package_pull parameter.oci_username: {"type":"str"}
zarf_package_pull parameter.output_directory: {"type":"path"}
zarf_package_pull parameter.package: {"type":"str","required":true}
zarf_package_pull parameter.parameters: {"type":"dict"}
zarf_package_pull parameter.plain_http: {"type":"bool"}
zarf_package_pull parameter.public_key: {"type":"path"}
zarf_package_pull parameter.retries: {"type":"int"}
zarf_package_pull parameter.shasum: {"type":"str"}
zarf_package_pull parameter.skip_signature_validation: {"type":"bool"}
zarf_package_pull parameter.status_file: {"type":"path"}
zarf_package_pull parameter.tmpdir: {"type":"path"}
zarf_package_pull parameter.trusted_root: {"type":"path"}
zarf_package_pull parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_pull parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_pull parameter.wrapper_binary: {"type":"str"}
zarf_package_pull parameter.zarf_binary: {"type":"str"}
zarf_package_pull parameter.zarf_config: {"type":"path"}
zarf_package_pull result: {"added":"0.1.0"}
zarf_package_pull result.zarf: {"type":"dict","returned":"always"}
zarf_package_pull result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_package_pull result.zarf.command: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_pull result.zarf.directory: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.module: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.packagesPulled: {"type":"list","elements":"str","returned":"always"}
zarf_package_pull result.zarf.path: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_package_pull result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_package_pull result.zarf.version: {"type":"str","returned":"always"}
zarf_package_remove parameter: {"added":"0.1.0"}
zarf_package_remove parameter.architecture: {"type":"str"}
zarf_package_remove parameter.binary_dir: {"type":"str"}
zarf_package_remove parameter.ca_file: {"type":"path"}
zarf_package_remove parameter.cache: {"type":"path"}
zarf_package_remove parameter.certificate_identity: {"type":"str"}
zarf_package_remove parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_remove parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_remove parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_remove parameter.components: {"type":"list","elements":"str"}
zarf_package_remove parameter.context: {"type":"str"}
zarf_package_remove parameter.directory: {"type":"path"}
zarf_package_remove parameter.force: {"type":"bool","default":false}
zarf_package_remove parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_remove parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_remove parameter.keep_data: {"type":"bool","default":true}
zarf_package_remove parameter.kubeconfig: {"type":"raw"}
zarf_package_remove parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_package_remove parameter.log_file: {"type":"path"}
zarf_package_remove parameter.log_format: {"type":"str"}
zarf_package_remove parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_remove parameter.namespace: {"type":"str"}
zarf_package_remove parameter.oci_concurrency: {"type":"int"}
zarf_package_remove parameter.oci_password: {"type":"str","secret":true}
zarf_package_remove parameter.oci_username: {"type":"str"}
zarf_package_remove parameter.package: {"type":"path","required":true}
zarf_package_remove parameter.parameters: {"type":"dict"}
zarf_package_remove parameter.plain_http: {"type":"bool"}
zarf_package_remove parameter.public_key: {"type":"path"}
zarf_package_remove parameter.sensitive_values: {"type":"list","elements":"str"}
zarf_package_remove parameter.set_values: {"type":"dict"}
zarf_package_remove parameter.shasum: {"type":"str"}
zarf_package_remove parameter.skip_signature_validation: {"type":"bool"}
zarf_package_remove parameter.skip_version_check: {"type":"bool"}
zarf_package_remove parameter.status_file: {"type":"path"}
zarf_package_remove parameter.timeout: {"type":"str"}
zarf_package_remove parameter.tmpdir: {"type":"path"}
zarf_package_remove parameter.trusted_root: {"type":"path"}
zarf_package_remove parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_remove parameter.values: {"type":"list","elements":"path"}
zarf_package_remove parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_remove parameter.wrapper_binary: {"type":"str"}
zarf_package_remove parameter.zarf_binary: {"type":"str"}
zarf_package_remove parameter.zarf_config: {"type":"path"}
zarf_package_remove result: {"added":"0.1.0"}
zarf_package_remove result.zarf: {"type":"dict","returned":"always"}
zarf_package_remove result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.command: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.directory: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.module: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.package: {"type":"dict","returned":"always"}
zarf_package_remove result.zarf.package.components: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.package.kept: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.package.name: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.package.releases: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.package.remaining: {"type":"list","elements":"str","returned":"always"}
zarf_package_remove result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_package_remove result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_package_remove result.zarf.version: {"type":"str","returned":"always"}
zarf_package_rollback parameter: {"added":"0.1.0"}
zarf_package_rollback parameter.binary_dir: {"type":"str"}
zarf_package_rollback parameter.ca_file: {"type":"path"}
zarf_package_rollback parameter.context: {"type":"str"}
zarf_package_rollback parameter.directory: {"type":"path"}
zarf_package_rollback parameter.force_conflicts: {"type":"bool","default":false}
zarf_package_rollback parameter.ignore_drift: {"type":"list","elements":"dict"}
zarf_package_rollback parameter.ignore_drift.kind: {"type":"str"}
zarf_package_rollback parameter.ignore_drift.name: {"type":"str"}
zarf_package_rollback parameter.ignore_drift.namespace: {"type":"str"}
zarf_package_rollback parameter.ignore_drift.paths: {"type":"list","elements":"str"}
zarf_package_rollback parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_rollback parameter.kubeconfig: {"type":"raw"}
zarf_package_rollback parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_package_rollback parameter.log_file: {"type":"path"}
zarf_package_rollback parameter.log_format: {"type":"str"}
zarf_package_rollback parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_rollback parameter.namespace: {"type":"str"}
zarf_package_rollback parameter.package: {"type":"str","required":true}
zarf_package_rollback parameter.parameters: {"type":"dict"}
zarf_package_rollback parameter.plain_http: {"type":"bool"}
zarf_package_rollback parameter.recover_pending: {"type":"bool","default":false}
zarf_package_rollback parameter.status_file: {"type":"path"}
zarf_package_rollback parameter.take_ownership: {"type":"bool","default":false}
zarf_package_rollback parameter.timeout: {"type":"str"}
zarf_package_rollback parameter.tmpdir: {"type":"path"}
zarf_package_rollback parameter.to_identity: {"type":"str"}
zarf_package_rollback parameter.to_number: {"type":"int"}
zarf_package_rollback parameter.to_version: {"type":"str"}
zarf_package_rollback parameter.wrapper_binary: {"type":"str"}
zarf_package_rollback parameter.zarf_binary: {"type":"str"}
zarf_package_rollback result: {"added":"0.1.0"}
zarf_package_rollback result.zarf: {"type":"dict","returned":"always"}
zarf_package_rollback result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_package_rollback result.zarf.command: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_package_rollback result.zarf.directory: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.module: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package: {"type":"dict","returned":"always"}
zarf_package_rollback result.zarf.package.fromVersion: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.identity: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.kept: {"type":"list","elements":"str","returned":"always"}
zarf_package_rollback result.zarf.package.leftovers: {"type":"list","elements":"str","returned":"always"}
zarf_package_rollback result.zarf.package.name: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.releases: {"type":"list","elements":"dict","returned":"always"}
zarf_package_rollback result.zarf.package.releases.component: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.releases.name: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.releases.namespace: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.package.releases.revision: {"type":"int","returned":"always"}
zarf_package_rollback result.zarf.package.releases.toRevision: {"type":"int","returned":"always"}
zarf_package_rollback result.zarf.package.version: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_package_rollback result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_package_rollback result.zarf.version: {"type":"str","returned":"always"}
zarf_package_sbom parameter: {"added":"0.1.0"}
zarf_package_sbom parameter.architecture: {"type":"str"}
zarf_package_sbom parameter.binary_dir: {"type":"str"}
zarf_package_sbom parameter.ca_file: {"type":"path"}
zarf_package_sbom parameter.cache: {"type":"path"}
zarf_package_sbom parameter.certificate_identity: {"type":"str"}
zarf_package_sbom parameter.certificate_identity_regexp: {"type":"str"}
zarf_package_sbom parameter.certificate_oidc_issuer: {"type":"str"}
zarf_package_sbom parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_package_sbom parameter.context: {"type":"str"}
zarf_package_sbom parameter.dest: {"type":"path","required":true}
zarf_package_sbom parameter.directory: {"type":"path"}
zarf_package_sbom parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_package_sbom parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_package_sbom parameter.kubeconfig: {"type":"raw"}
zarf_package_sbom parameter.log_file: {"type":"path"}
zarf_package_sbom parameter.log_format: {"type":"str"}
zarf_package_sbom parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_package_sbom parameter.oci_concurrency: {"type":"int"}
zarf_package_sbom parameter.oci_password: {"type":"str","secret":true}
zarf_package_sbom parameter.oci_username: {"type":"str"}
zarf_package_sbom parameter.package: {"type":"path","required":true}
zarf_package_sbom parameter.parameters: {"type":"dict"}
zarf_package_sbom parameter.plain_http: {"type":"bool"}
zarf_package_sbom parameter.public_key: {"type":"path"}
zarf_package_sbom parameter.retries: {"type":"int"}
zarf_package_sbom parameter.shasum: {"type":"str"}
zarf_package_sbom parameter.skip_signature_validation: {"type":"bool"}
zarf_package_sbom parameter.status_file: {"type":"path"}
zarf_package_sbom parameter.tmpdir: {"type":"path"}
zarf_package_sbom parameter.trusted_root: {"type":"path"}
zarf_package_sbom parameter.use_signed_timestamps: {"type":"bool"}
zarf_package_sbom parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_package_sbom parameter.wrapper_binary: {"type":"str"}
zarf_package_sbom parameter.zarf_binary: {"type":"str"}
zarf_package_sbom parameter.zarf_config: {"type":"path"}
zarf_package_sbom result: {"added":"0.1.0"}
zarf_package_sbom result.files: {"type":"list","elements":"str","returned":"always"}
zarf_package_sbom result.written: {"type":"list","elements":"str","returned":"always"}
zarf_prerequisites parameter: {"added":"0.1.0"}
zarf_prerequisites parameter.architecture: {"type":"str"}
zarf_prerequisites parameter.binary_dir: {"type":"str"}
zarf_prerequisites parameter.ca_file: {"type":"path"}
zarf_prerequisites parameter.cache: {"type":"path"}
zarf_prerequisites parameter.certificate_identity: {"type":"str"}
zarf_prerequisites parameter.certificate_identity_regexp: {"type":"str"}
zarf_prerequisites parameter.certificate_oidc_issuer: {"type":"str"}
zarf_prerequisites parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_prerequisites parameter.check_packages: {"type":"bool","default":true}
zarf_prerequisites parameter.context: {"type":"str"}
zarf_prerequisites parameter.directory: {"type":"path"}
zarf_prerequisites parameter.document: {"type":"raw"}
zarf_prerequisites parameter.enforce: {"type":"bool","default":true}
zarf_prerequisites parameter.enforce_in_check_mode: {"type":"bool","default":true}
zarf_prerequisites parameter.engine_namespaces: {"type":"dict"}
zarf_prerequisites parameter.engine_namespaces.argocd: {"type":"str"}
zarf_prerequisites parameter.engine_namespaces.fluxcd: {"type":"str"}
zarf_prerequisites parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_prerequisites parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_prerequisites parameter.kubeconfig: {"type":"raw"}
zarf_prerequisites parameter.log_file: {"type":"path"}
zarf_prerequisites parameter.log_format: {"type":"str"}
zarf_prerequisites parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_prerequisites parameter.oci_concurrency: {"type":"int"}
zarf_prerequisites parameter.oci_password: {"type":"str","secret":true}
zarf_prerequisites parameter.oci_username: {"type":"str"}
zarf_prerequisites parameter.package: {"type":"path"}
zarf_prerequisites parameter.parameters: {"type":"dict"}
zarf_prerequisites parameter.plain_http: {"type":"bool"}
zarf_prerequisites parameter.public_key: {"type":"path"}
zarf_prerequisites parameter.shasum: {"type":"str"}
zarf_prerequisites parameter.skip_signature_validation: {"type":"bool"}
zarf_prerequisites parameter.status_file: {"type":"path"}
zarf_prerequisites parameter.tmpdir: {"type":"path"}
zarf_prerequisites parameter.trusted_root: {"type":"path"}
zarf_prerequisites parameter.use_signed_timestamps: {"type":"bool"}
zarf_prerequisites parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_prerequisites parameter.wait: {"type":"str"}
zarf_prerequisites parameter.wrapper_binary: {"type":"str"}
zarf_prerequisites parameter.zarf_binary: {"type":"str"}
zarf_prerequisites parameter.zarf_config: {"type":"path"}
zarf_prerequisites result: {"added":"0.1.0"}
zarf_prerequisites result.checked: {"type":"list","elements":"str","returned":"always"}
zarf_prerequisites result.document: {"type":"dict","returned":"always"}
zarf_prerequisites result.document.apiVersion: {"type":"str","returned":"always"}
zarf_prerequisites result.document.kind: {"type":"str","returned":"always"}
zarf_prerequisites result.document.metadata: {"type":"dict","returned":"always"}
zarf_prerequisites result.document.metadata.description: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.metadata.package: {"type":"str","returned":"always"}
zarf_prerequisites result.document.metadata.version: {"type":"str","returned":"always"}
zarf_prerequisites result.document.provides: {"type":"dict","returned":"when it applies"}
zarf_prerequisites result.document.provides.capabilities: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_prerequisites result.document.provides.capabilities.name: {"type":"str","returned":"always"}
zarf_prerequisites result.document.provides.capabilities.version: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.provides.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.provides.namespaces: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.provides.priority: {"type":"int","returned":"when it applies"}
zarf_prerequisites result.document.requires: {"type":"dict","returned":"always"}
zarf_prerequisites result.document.requires.argocd: {"type":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.argocd.version: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.controllers: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.controllers.kind: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.controllers.minAvailable: {"type":"int","returned":"when it applies"}
zarf_prerequisites result.document.requires.controllers.name: {"type":"str","returned":"always"}
zarf_prerequisites result.document.requires.controllers.namespace: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.controllers.version: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.fluxcd: {"type":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.fluxcd.version: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.kubernetes: {"type":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.kubernetes.version: {"type":"str","returned":"always"}
zarf_prerequisites result.document.requires.packages: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.packages.id: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.packages.name: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.packages.names: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.packages.version: {"type":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.storage: {"type":"dict","returned":"when it applies"}
zarf_prerequisites result.document.requires.storage.accessModes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.storage.classes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_prerequisites result.document.requires.storage.defaultClass: {"type":"bool","returned":"when it applies"}
zarf_prerequisites result.skipped_checks: {"type":"list","elements":"str","returned":"always"}
zarf_prerequisites result.unmet: {"type":"list","elements":"str","returned":"always"}
zarf_registry_prune parameter: {"added":"0.1.0"}
zarf_registry_prune parameter.binary_dir: {"type":"str"}
zarf_registry_prune parameter.ca_file: {"type":"path"}
zarf_registry_prune parameter.context: {"type":"str"}
zarf_registry_prune parameter.directory: {"type":"path"}
zarf_registry_prune parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_registry_prune parameter.keep: {"type":"list","elements":"str"}
zarf_registry_prune parameter.keep_versions: {"type":"int","default":2}
zarf_registry_prune parameter.kubeconfig: {"type":"raw"}
zarf_registry_prune parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_registry_prune parameter.log_file: {"type":"path"}
zarf_registry_prune parameter.log_format: {"type":"str"}
zarf_registry_prune parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_registry_prune parameter.parameters: {"type":"dict"}
zarf_registry_prune parameter.plain_http: {"type":"bool"}
zarf_registry_prune parameter.status_file: {"type":"path"}
zarf_registry_prune parameter.timeout: {"type":"str","default":"5m"}
zarf_registry_prune parameter.tmpdir: {"type":"path"}
zarf_registry_prune parameter.wrapper_binary: {"type":"str"}
zarf_registry_prune parameter.zarf_binary: {"type":"str"}
zarf_registry_prune result: {"added":"0.1.0"}
zarf_registry_prune result.zarf: {"type":"dict","returned":"always"}
zarf_registry_prune result.zarf.bytesFreed: {"type":"int","returned":"always"}
zarf_registry_prune result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_registry_prune result.zarf.command: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_registry_prune result.zarf.deleted: {"type":"list","elements":"str","returned":"always"}
zarf_registry_prune result.zarf.directory: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.module: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_registry_prune result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_registry_prune result.zarf.version: {"type":"str","returned":"always"}
zarf_stack parameter: {"added":"0.1.0"}
zarf_stack parameter.agent_mutation_policy: {"type":"str","choices":["all","labeled"]}
zarf_stack parameter.agent_tls_ca: {"type":"path"}
zarf_stack parameter.agent_tls_cert: {"type":"path"}
zarf_stack parameter.agent_tls_key: {"type":"path"}
zarf_stack parameter.architecture: {"type":"str"}
zarf_stack parameter.binary_dir: {"type":"str"}
zarf_stack parameter.bundle: {"type":"path"}
zarf_stack parameter.ca_file: {"type":"path"}
zarf_stack parameter.cache: {"type":"path"}
zarf_stack parameter.certificate_identity: {"type":"str"}
zarf_stack parameter.certificate_identity_regexp: {"type":"str"}
zarf_stack parameter.certificate_oidc_issuer: {"type":"str"}
zarf_stack parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_stack parameter.chart_overrides: {"type":"dict"}
zarf_stack parameter.check_health: {"type":"bool","default":false}
zarf_stack parameter.check_packages: {"type":"bool","default":true}
zarf_stack parameter.check_prerequisites: {"type":"bool","default":true}
zarf_stack parameter.components: {"type":"list","elements":"str"}
zarf_stack parameter.connected: {"type":"bool"}
zarf_stack parameter.context: {"type":"str"}
zarf_stack parameter.directory: {"type":"path"}
zarf_stack parameter.enforce_prerequisites: {"type":"bool","default":true}
zarf_stack parameter.engine_namespaces: {"type":"dict"}
zarf_stack parameter.engine_namespaces.argocd: {"type":"str"}
zarf_stack parameter.engine_namespaces.fluxcd: {"type":"str"}
zarf_stack parameter.folder: {"type":"path"}
zarf_stack parameter.force: {"type":"bool","default":false}
zarf_stack parameter.force_conflicts: {"type":"bool"}
zarf_stack parameter.git_pull_password: {"type":"str","secret":true}
zarf_stack parameter.git_pull_username: {"type":"str"}
zarf_stack parameter.git_push_password: {"type":"str","secret":true}
zarf_stack parameter.git_push_username: {"type":"str"}
zarf_stack parameter.git_url: {"type":"str"}
zarf_stack parameter.ignore_drift: {"type":"list","elements":"dict"}
zarf_stack parameter.ignore_drift.kind: {"type":"str"}
zarf_stack parameter.ignore_drift.name: {"type":"str"}
zarf_stack parameter.ignore_drift.namespace: {"type":"str"}
zarf_stack parameter.ignore_drift.paths: {"type":"list","elements":"str"}
zarf_stack parameter.include_credentials: {"type":"bool","default":false}
zarf_stack parameter.injector_image: {"type":"str"}
zarf_stack parameter.injector_port: {"type":"int"}
zarf_stack parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_stack parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_stack parameter.keep_data: {"type":"bool","default":true}
zarf_stack parameter.kubeconfig: {"type":"raw"}
zarf_stack parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_stack parameter.log_file: {"type":"path"}
zarf_stack parameter.log_format: {"type":"str"}
zarf_stack parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_stack parameter.name: {"type":"str"}
zarf_stack parameter.namespace: {"type":"str"}
zarf_stack parameter.oci_concurrency: {"type":"int"}
zarf_stack parameter.oci_password: {"type":"str","secret":true}
zarf_stack parameter.oci_username: {"type":"str"}
zarf_stack parameter.only: {"type":"list","elements":"str"}
zarf_stack parameter.outputs: {"type":"list","elements":"str"}
zarf_stack parameter.overrides: {"type":"dict"}
zarf_stack parameter.packages: {"type":"list","elements":"raw"}
zarf_stack parameter.parallel: {"type":"int","default":1}
zarf_stack parameter.parameters: {"type":"dict"}
zarf_stack parameter.patterns: {"type":"list","elements":"str","default":["*.tar.zst","*.tar","*.tar.zst.part000","*.tar.part000"]}
zarf_stack parameter.plain_http: {"type":"bool"}
zarf_stack parameter.plan_digest: {"type":"str"}
zarf_stack parameter.plan_file: {"type":"path"}
zarf_stack parameter.positions: {"type":"list","elements":"int"}
zarf_stack parameter.preferred: {"type":"list","elements":"str"}
zarf_stack parameter.prerequisites_wait: {"type":"str"}
zarf_stack parameter.prune: {"type":"bool","default":false}
zarf_stack parameter.public_key: {"type":"path"}
zarf_stack parameter.recover_pending: {"type":"bool","default":false}
zarf_stack parameter.registry_mode: {"type":"str","choices":["nodeport","proxy","external"]}
zarf_stack parameter.registry_port: {"type":"int"}
zarf_stack parameter.registry_pull_password: {"type":"str","secret":true}
zarf_stack parameter.registry_pull_username: {"type":"str"}
zarf_stack parameter.registry_push_password: {"type":"str","secret":true}
zarf_stack parameter.registry_push_username: {"type":"str"}
zarf_stack parameter.registry_secret: {"type":"str","secret":true}
zarf_stack parameter.registry_url: {"type":"str"}
zarf_stack parameter.result_dir: {"type":"path"}
zarf_stack parameter.result_prefix: {"type":"str"}
zarf_stack parameter.retries: {"type":"int"}
zarf_stack parameter.rollback_on_failure: {"type":"bool","default":false}
zarf_stack parameter.sensitive_values: {"type":"list","elements":"str"}
zarf_stack parameter.sensitive_variables: {"type":"list","elements":"str"}
zarf_stack parameter.set_values: {"type":"dict"}
zarf_stack parameter.set_variables: {"type":"dict"}
zarf_stack parameter.shasum: {"type":"str"}
zarf_stack parameter.skip: {"type":"list","elements":"str"}
zarf_stack parameter.skip_signature_validation: {"type":"bool"}
zarf_stack parameter.skip_values_schema_validation: {"type":"bool"}
zarf_stack parameter.skip_version_check: {"type":"bool"}
zarf_stack parameter.state: {"type":"str","default":"present","choices":["present","absent"]}
zarf_stack parameter.status_file: {"type":"path"}
zarf_stack parameter.storage_class: {"type":"str"}
zarf_stack parameter.take_ownership: {"type":"bool"}
zarf_stack parameter.timeout: {"type":"str"}
zarf_stack parameter.tmpdir: {"type":"path"}
zarf_stack parameter.trusted_root: {"type":"path"}
zarf_stack parameter.uds_config: {"type":"path"}
zarf_stack parameter.upgrade_crds: {"type":"bool","default":false}
zarf_stack parameter.use_signed_timestamps: {"type":"bool"}
zarf_stack parameter.values: {"type":"list","elements":"path"}
zarf_stack parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_stack parameter.verify_layers: {"type":"bool","default":false}
zarf_stack parameter.wrapper_binary: {"type":"str"}
zarf_stack parameter.zarf_binary: {"type":"str"}
zarf_stack parameter.zarf_config: {"type":"path"}
zarf_stack result: {"added":"0.1.0"}
zarf_stack result.zarf: {"type":"dict","returned":"always"}
zarf_stack result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_stack result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_stack result.zarf.command: {"type":"str","returned":"always"}
zarf_stack result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_stack result.zarf.directory: {"type":"str","returned":"always"}
zarf_stack result.zarf.dropped: {"type":"list","elements":"dict","returned":"always"}
zarf_stack result.zarf.dropped.name: {"type":"str","returned":"always"}
zarf_stack result.zarf.dropped.namespace: {"type":"str","returned":"always"}
zarf_stack result.zarf.dropped.pruned: {"type":"bool","returned":"always"}
zarf_stack result.zarf.dropped.reason: {"type":"str","returned":"always"}
zarf_stack result.zarf.module: {"type":"str","returned":"always"}
zarf_stack result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_stack result.zarf.name: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages: {"type":"list","elements":"dict","returned":"always"}
zarf_stack result.zarf.packages.changed: {"type":"bool","returned":"always"}
zarf_stack result.zarf.packages.deployedVersion: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.health: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.msg: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.name: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.namespace: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.outputs: {"type":"dict","returned":"always"}
zarf_stack result.zarf.packages.outputsUnknown: {"type":"list","elements":"str","returned":"always"}
zarf_stack result.zarf.packages.packageType: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.path: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.position: {"type":"int","returned":"always"}
zarf_stack result.zarf.packages.prerequisites: {"type":"dict","returned":"always"}
zarf_stack result.zarf.packages.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_stack result.zarf.packages.reasons.component: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.reasons.detail: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.reasons.reason: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.state: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.status: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.unhealthy: {"type":"list","elements":"str","returned":"always"}
zarf_stack result.zarf.packages.version: {"type":"str","returned":"always"}
zarf_stack result.zarf.packages.warnings: {"type":"list","elements":"str","returned":"always"}
zarf_stack result.zarf.packages.zarf: {"type":"dict","returned":"always"}
zarf_stack result.zarf.planDigest: {"type":"str","returned":"always"}
zarf_stack result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_stack result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_stack result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_stack result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_stack result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_stack result.zarf.version: {"type":"str","returned":"always"}
zarf_stack_plan parameter: {"added":"0.1.0"}
zarf_stack_plan parameter.architecture: {"type":"str"}
zarf_stack_plan parameter.binary_dir: {"type":"str"}
zarf_stack_plan parameter.ca_file: {"type":"path"}
zarf_stack_plan parameter.cache: {"type":"path"}
zarf_stack_plan parameter.candidates: {"type":"list","elements":"dict"}
zarf_stack_plan parameter.candidates.name: {"type":"str","required":true}
zarf_stack_plan parameter.candidates.package_type: {"type":"str","choices":["init","package","deploy"]}
zarf_stack_plan parameter.candidates.path: {"type":"str","required":true}
zarf_stack_plan parameter.candidates.prerequisites: {"type":"raw"}
zarf_stack_plan parameter.candidates.shasum: {"type":"str"}
zarf_stack_plan parameter.candidates.version: {"type":"str"}
zarf_stack_plan parameter.certificate_identity: {"type":"str"}
zarf_stack_plan parameter.certificate_identity_regexp: {"type":"str"}
zarf_stack_plan parameter.certificate_oidc_issuer: {"type":"str"}
zarf_stack_plan parameter.certificate_oidc_issuer_regexp: {"type":"str"}
zarf_stack_plan parameter.context: {"type":"str"}
zarf_stack_plan parameter.deployed: {"type":"list","elements":"raw"}
zarf_stack_plan parameter.describe_only: {"type":"bool","default":false}
zarf_stack_plan parameter.directory: {"type":"path"}
zarf_stack_plan parameter.insecure_ignore_tlog: {"type":"bool"}
zarf_stack_plan parameter.insecure_skip_tls_verify: {"type":"bool"}
zarf_stack_plan parameter.kubeconfig: {"type":"raw"}
zarf_stack_plan parameter.log_file: {"type":"path"}
zarf_stack_plan parameter.log_format: {"type":"str"}
zarf_stack_plan parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_stack_plan parameter.oci_concurrency: {"type":"int"}
zarf_stack_plan parameter.oci_password: {"type":"str","secret":true}
zarf_stack_plan parameter.oci_username: {"type":"str"}
zarf_stack_plan parameter.packages: {"type":"list","elements":"raw"}
zarf_stack_plan parameter.packages.path: {"type":"path","required":true}
zarf_stack_plan parameter.packages.shasum: {"type":"str"}
zarf_stack_plan parameter.parameters: {"type":"dict"}
zarf_stack_plan parameter.patterns: {"type":"list","elements":"str","default":["*.tar.zst","*.tar","*.tar.zst.part000","*.tar.part000"]}
zarf_stack_plan parameter.plain_http: {"type":"bool"}
zarf_stack_plan parameter.preferred: {"type":"list","elements":"str"}
zarf_stack_plan parameter.public_key: {"type":"path"}
zarf_stack_plan parameter.shasum: {"type":"str"}
zarf_stack_plan parameter.skip_signature_validation: {"type":"bool"}
zarf_stack_plan parameter.status_file: {"type":"path"}
zarf_stack_plan parameter.tmpdir: {"type":"path"}
zarf_stack_plan parameter.trusted_root: {"type":"path"}
zarf_stack_plan parameter.use_cluster: {"type":"bool","default":true}
zarf_stack_plan parameter.use_signed_timestamps: {"type":"bool"}
zarf_stack_plan parameter.verify: {"type":"str","choices":["never","if-possible","always"]}
zarf_stack_plan parameter.wrapper_binary: {"type":"str"}
zarf_stack_plan parameter.zarf_binary: {"type":"str"}
zarf_stack_plan parameter.zarf_config: {"type":"path"}
zarf_stack_plan result: {"added":"0.1.0"}
zarf_stack_plan result.candidates: {"type":"list","elements":"dict","returned":"always"}
zarf_stack_plan result.candidates.name: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.package_type: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.path: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites: {"type":"dict","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.apiVersion: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.kind: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.metadata: {"type":"dict","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.metadata.description: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.metadata.package: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.metadata.version: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.provides: {"type":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.provides.capabilities: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.provides.capabilities.name: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.provides.capabilities.version: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.provides.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.provides.namespaces: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.provides.priority: {"type":"int","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires: {"type":"dict","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.requires.argocd: {"type":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.argocd.version: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers.kind: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers.minAvailable: {"type":"int","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers.name: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers.namespace: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.controllers.version: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.crds: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.fluxcd: {"type":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.fluxcd.version: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.kubernetes: {"type":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.kubernetes.version: {"type":"str","returned":"always"}
zarf_stack_plan result.candidates.prerequisites.requires.packages: {"type":"list","elements":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.packages.id: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.packages.name: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.packages.names: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.packages.version: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.storage: {"type":"dict","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.storage.accessModes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.storage.classes: {"type":"list","elements":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.prerequisites.requires.storage.defaultClass: {"type":"bool","returned":"when it applies"}
zarf_stack_plan result.candidates.shasum: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.candidates.version: {"type":"str","returned":"always"}
zarf_stack_plan result.edges: {"type":"list","elements":"dict","returned":"always"}
zarf_stack_plan result.edges.dependent: {"type":"str","returned":"always"}
zarf_stack_plan result.edges.external: {"type":"bool","returned":"always"}
zarf_stack_plan result.edges.label: {"type":"str","returned":"always"}
zarf_stack_plan result.edges.provider: {"type":"str","returned":"always"}
zarf_stack_plan result.left_out: {"type":"list","elements":"dict","returned":"always"}
zarf_stack_plan result.left_out.name: {"type":"str","returned":"always"}
zarf_stack_plan result.left_out.path: {"type":"str","returned":"always"}
zarf_stack_plan result.left_out.reason: {"type":"str","returned":"always"}
zarf_stack_plan result.mermaid: {"type":"str","returned":"always"}
zarf_stack_plan result.order: {"type":"list","elements":"str","returned":"always"}
zarf_stack_plan result.packages: {"type":"list","elements":"dict","returned":"always"}
zarf_stack_plan result.packages.name: {"type":"str","returned":"always"}
zarf_stack_plan result.packages.package_type: {"type":"str","returned":"always"}
zarf_stack_plan result.packages.path: {"type":"str","returned":"always"}
zarf_stack_plan result.packages.shasum: {"type":"str","returned":"when it applies"}
zarf_stack_plan result.packages.version: {"type":"str","returned":"always"}
zarf_state_info parameter: {"added":"0.1.0"}
zarf_state_info parameter.binary_dir: {"type":"str"}
zarf_state_info parameter.context: {"type":"str"}
zarf_state_info parameter.directory: {"type":"path"}
zarf_state_info parameter.include_credentials: {"type":"bool","default":false}
zarf_state_info parameter.kubeconfig: {"type":"raw"}
zarf_state_info parameter.log_file: {"type":"path"}
zarf_state_info parameter.log_format: {"type":"str"}
zarf_state_info parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_state_info parameter.namespace: {"type":"str","default":"zarf"}
zarf_state_info parameter.parameters: {"type":"dict"}
zarf_state_info parameter.status_file: {"type":"path"}
zarf_state_info parameter.tmpdir: {"type":"path"}
zarf_state_info parameter.wrapper_binary: {"type":"str"}
zarf_state_info parameter.zarf_binary: {"type":"str"}
zarf_state_info result: {"added":"0.1.0"}
zarf_state_info result.initialized: {"type":"bool","returned":"always"}
zarf_state_info result.redacted: {"type":"list","elements":"str","returned":"always"}
zarf_state_info result.state: {"type":"dict","returned":"always"}
zarf_update_creds parameter: {"added":"0.1.0"}
zarf_update_creds parameter.agent_tls_ca: {"type":"path"}
zarf_update_creds parameter.agent_tls_cert: {"type":"path"}
zarf_update_creds parameter.agent_tls_key: {"type":"path"}
zarf_update_creds parameter.binary_dir: {"type":"str"}
zarf_update_creds parameter.context: {"type":"str"}
zarf_update_creds parameter.directory: {"type":"path"}
zarf_update_creds parameter.force: {"type":"bool","default":false}
zarf_update_creds parameter.force_conflicts: {"type":"bool"}
zarf_update_creds parameter.git_pull_password: {"type":"str","secret":true}
zarf_update_creds parameter.git_pull_username: {"type":"str"}
zarf_update_creds parameter.git_push_password: {"type":"str","secret":true}
zarf_update_creds parameter.git_push_username: {"type":"str"}
zarf_update_creds parameter.git_url: {"type":"str"}
zarf_update_creds parameter.kubeconfig: {"type":"raw"}
zarf_update_creds parameter.lock_timeout: {"type":"str","default":"15m"}
zarf_update_creds parameter.log_file: {"type":"path"}
zarf_update_creds parameter.log_format: {"type":"str"}
zarf_update_creds parameter.log_level: {"type":"str","choices":["warn","info","debug","trace"]}
zarf_update_creds parameter.parameters: {"type":"dict"}
zarf_update_creds parameter.recover_pending: {"type":"bool","default":false}
zarf_update_creds parameter.registry_pull_password: {"type":"str","secret":true}
zarf_update_creds parameter.registry_pull_username: {"type":"str"}
zarf_update_creds parameter.registry_push_password: {"type":"str","secret":true}
zarf_update_creds parameter.registry_push_username: {"type":"str"}
zarf_update_creds parameter.registry_url: {"type":"str"}
zarf_update_creds parameter.renew_before: {"type":"str"}
zarf_update_creds parameter.rotate: {"type":"bool","default":false}
zarf_update_creds parameter.service: {"type":"str","required":true,"choices":["registry","git","agent"]}
zarf_update_creds parameter.status_file: {"type":"path"}
zarf_update_creds parameter.tmpdir: {"type":"path"}
zarf_update_creds parameter.wrapper_binary: {"type":"str"}
zarf_update_creds parameter.zarf_binary: {"type":"str"}
zarf_update_creds parameter.zarf_config: {"type":"path"}
zarf_update_creds result: {"added":"0.1.0"}
zarf_update_creds result.zarf: {"type":"dict","returned":"always"}
zarf_update_creds result.zarf.certificateEnd: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.changedSignal: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.changedUndeclared: {"type":"list","elements":"str","returned":"always"}
zarf_update_creds result.zarf.command: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.componentsRan: {"type":"list","elements":"str","returned":"always"}
zarf_update_creds result.zarf.directory: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.module: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.moduleVersion: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.reasons: {"type":"list","elements":"dict","returned":"always"}
zarf_update_creds result.zarf.reasons.component: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.reasons.detail: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.reasons.reason: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.service: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.statusFile: {"type":"str","returned":"always"}
zarf_update_creds result.zarf.updated: {"type":"list","elements":"str","returned":"always"}
zarf_update_creds result.zarf.version: {"type":"str","returned":"always"}
