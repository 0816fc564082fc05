---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_package }}"
      - "{{ zarf_public_key }}"
      - "{{ zarf_verify }}"

- name: Check that a package is named
  airgap.zarf.stop:
    msg: Set zarf_package to a package's path or address, or to the name of a deployed package.
  when: not zarf_package

- name: Inspect the package  # noqa: run-once[task]
  airgap.zarf.zarf_package_inspect:
    package: "{{ zarf_package }}"
    parameters:  # An omit among the arguments themselves would also drop a module default.
      public_key: "{{ zarf_public_key | default(omit, true) }}"
      verify: "{{ zarf_verify | default(omit, true) }}"
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_inspected

- name: Keep the package's details for later tasks
  ansible.builtin.set_fact:
    zarf_package_definition: "{{ _zarf_inspected.definition }}"
    zarf_package_name: "{{ _zarf_inspected.package_name }}"
    zarf_package_version: "{{ _zarf_inspected.package_version }}"
    zarf_package_flavor: "{{ _zarf_inspected.package_flavor }}"
    zarf_package_documentation: "{{ _zarf_inspected.package_documentation }}"
    zarf_package_selected_components: "{{ _zarf_inspected.selected_components }}"
  no_log: true  # At -v, Ansible would print them all as one line.

- name: Describe the package
  ansible.builtin.debug:
    msg: "{{ _zarf_inspected.msg }}"
  when: not zarf_quiet | bool
