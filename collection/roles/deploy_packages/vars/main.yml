---
# The role's variables as defaults for items: for all, and for each kind.
_zarf_settings:
  all:
    kubeconfig: "{{ zarf_kubeconfig }}"
    context: "{{ zarf_context }}"
    delegate_to: "{{ zarf_delegate_to }}"
    public_key: "{{ zarf_public_key }}"
    verify: "{{ zarf_verify }}"
    timeout: "{{ zarf_timeout }}"
    log_level: "{{ zarf_log_level }}"
    take_ownership: "{{ zarf_take_ownership }}"
    force_conflicts: "{{ zarf_force_conflicts }}"
    check_prerequisites: "{{ zarf_check_prerequisites }}"
    check_packages: "{{ zarf_check_packages }}"
    engine_namespaces: "{{ zarf_engine_namespaces or '' }}"
    prerequisites_wait: "{{ zarf_prerequisites_wait }}"
    enforce: "{{ zarf_prerequisites_enforce }}"
  init:
    registry_mode: "{{ zarf_registry_mode }}"
    injector_image: "{{ zarf_injector_image }}"
    wrapper_binary: "{{ zarf_init_wrapper }}"
  package:
    connected: "{{ zarf_connected }}"
    wrapper_binary: "{{ zarf_deploy_wrapper }}"
  check:
    wrapper_binary: "{{ zarf_info_wrapper }}"
  overrides: "{{ zarf_package_overrides }}"
  result_dir: "{{ zarf_result_dir }}"

_zarf_for_all: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) | bool }}"

# The results of the steps that ran. Each has its step under _zarf_step.
_zarf_ran: "{{ _zarf_steps.results | default([]) | selectattr('skip_reason', 'undefined') | list }}"
