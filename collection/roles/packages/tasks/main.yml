---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work: []

- name: List the deployed packages  # noqa: run-once[task]
  airgap.zarf.zarf_package_info:
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_listed

- name: Keep the list for later tasks
  ansible.builtin.set_fact:
    zarf_packages: "{{ _zarf_listed.packages }}"
  no_log: true  # At -v, Ansible would print them all as one line.
