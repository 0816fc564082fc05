---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_namespace }}"
      - "{{ zarf_include_credentials }}"

- name: Read zarf's state  # noqa: run-once[task]
  airgap.zarf.zarf_state_info:
    namespace: "{{ zarf_namespace }}"
    include_credentials: "{{ zarf_include_credentials }}"
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_state
  no_log: "{{ zarf_no_log | bool and zarf_include_credentials | bool }}"

- name: Keep the state for later tasks
  ansible.builtin.set_fact:
    zarf_state: "{{ _zarf_state.state }}"
    zarf_state_redacted: "{{ _zarf_state.redacted }}"
  no_log: "{{ zarf_no_log | bool }}"  # Even without credentials: at -v, Ansible would print the state as one line.
