---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ _zarf_source }}"
      - "{{ _zarf_items }}"
      - "{{ _zarf_overrides }}"
      - "{{ _zarf_settings }}"
      - "{{ _zarf_wrappers }}"
      - "{{ zarf_info_wrapper }}"

- name: Start on the packages
  ansible.builtin.include_tasks: "{{ 'converge_once.yml' if _zarf_for_all else 'converge.yml' }}"

# Packages of files and actions deploy with no cluster to list them.
- name: List the deployed packages  # noqa: run-once[task]
  airgap.zarf.zarf_package_info:
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ _zarf_settings.kubeconfig | default(omit, true) }}"
      context: "{{ _zarf_settings.context | default(omit, true) }}"
      wrapper_binary: "{{ zarf_info_wrapper | default(omit, true) }}"
  delegate_to: "{{ _zarf_delegate }}"
  run_once: "{{ _zarf_for_all }}"
  register: _zarf_listed
  failed_when: false

- name: Say why no package is listed
  ansible.builtin.debug:
    msg: "{{ _zarf_listed.msg }}"
  when: _zarf_listed.packages | default([]) | length == 0

- name: Keep the results for later tasks
  ansible.builtin.set_fact:
    zarf_deploy_packages_changed: "{{ _zarf_calls is changed }}"
    zarf_deploy_packages_results: "{{ _zarf_calls.results | map(attribute='packages') | flatten(1) }}"
    zarf_deploy_packages_plan_digest: "{{ _zarf_calls.results[0].plan_digest | default('') }}"
    zarf_packages: "{{ _zarf_listed.packages | default([]) }}"
  no_log: true  # At -v, Ansible would print them all as one line.

- name: Report why the stack failed
  airgap.zarf.stop:
    msg: "{{ _zarf_failures | join('\n') }}"
  when: _zarf_failures | length > 0
  vars:
    _zarf_failures: "{{ _zarf_calls.results | selectattr('failure', 'defined') | map(attribute='failure') | list }}"
