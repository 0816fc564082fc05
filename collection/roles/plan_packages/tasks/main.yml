---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_plan_directory }}"
      - "{{ zarf_plan_patterns }}"
      - "{{ zarf_plan_preferred }}"
      - "{{ zarf_plan_use_cluster }}"
      - "{{ zarf_public_key }}"
      - "{{ zarf_verify }}"

- name: Check that a folder is named
  airgap.zarf.stop:
    msg: Set zarf_plan_directory to the folder of packages.
  when: not zarf_plan_directory

- name: Order the packages  # noqa: run-once[task]
  airgap.zarf.zarf_stack_plan:
    packages: "{{ [zarf_plan_directory] }}"
    patterns: "{{ zarf_plan_patterns }}"
    preferred: "{{ zarf_plan_preferred }}"
    use_cluster: "{{ zarf_plan_use_cluster }}"
    parameters:  # An omit among the arguments themselves would also drop a module default.
      public_key: "{{ zarf_public_key | default(omit, true) }}"
      verify: "{{ zarf_verify | default(omit, true) }}"
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_plan

- name: Keep the order for later tasks
  ansible.builtin.set_fact:
    zarf_packages_to_deploy: "{{ _zarf_plan.packages }}"
    zarf_plan_candidates: "{{ _zarf_plan.candidates }}"
    zarf_plan_left_out: "{{ _zarf_plan.left_out }}"
    zarf_plan_mermaid: "{{ _zarf_plan.mermaid }}"
  no_log: true  # At -v, Ansible would print them all as one line.

- name: List the deployed packages  # noqa: run-once[task]
  airgap.zarf.zarf_package_info:
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_listed
  when: zarf_plan_use_cluster | bool

- name: Keep the list for later tasks
  ansible.builtin.set_fact:
    zarf_packages: "{{ _zarf_listed.packages }}"
  no_log: true  # At -v, Ansible would print them all as one line.
  when: zarf_plan_use_cluster | bool
