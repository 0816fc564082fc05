---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_packages_to_deploy }}"
      - "{{ _zarf_settings }}"

- name: Converge the packages for this host, or once for all
  ansible.builtin.include_tasks: "{{ 'converge_once.yml' if _zarf_for_all else 'converge.yml' }}"

# Only check mode gets here with something unmet: there, an earlier package that has yet to deploy may supply it.
- name: Fail on what no earlier package will supply
  ansible.builtin.fail:
    msg: "{{ (_zarf_decisive | first).msg }}"
  when:
    - zarf_prerequisites_enforce | bool
    - _zarf_decisive | length > 0
    - (_zarf_decisive | first) is not changed
  vars:
    _zarf_decisive: >-
      {{ (_zarf_ran | select('changed') | list
          + _zarf_ran | selectattr('unmet', 'defined') | selectattr('unmet') | list)
         | sort(attribute='_zarf_step.number') }}

# Packages of files and actions deploy with no cluster to list them.
- name: List the deployed packages  # noqa: run-once[task]
  airgap.zarf.zarf_package_info:
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
      wrapper_binary: "{{ zarf_info_wrapper | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_for_all }}"
  register: _zarf_listed
  failed_when: false

- name: Say why zarf_packages is empty
  ansible.builtin.debug:
    msg: "{{ _zarf_listed.msg }}"
  when: _zarf_listed.packages | default([]) | length == 0

- name: Set the stack's facts
  ansible.builtin.set_fact:
    zarf_deploy_packages_changed: "{{ _zarf_steps is changed }}"
    zarf_deploy_packages_results: "{{ _zarf_ran | selectattr('zarf', 'defined') | list }}"
    zarf_packages: "{{ _zarf_listed.packages | default([]) }}"
    _zarf_evaluated: {}
