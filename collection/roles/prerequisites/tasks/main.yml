---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_package }}"
      - "{{ zarf_prerequisites }}"
      - "{{ zarf_public_key }}"
      - "{{ zarf_verify }}"
      - "{{ zarf_check_packages }}"
      - "{{ zarf_prerequisites_enforce }}"
      - "{{ zarf_prerequisites_wait }}"
      - "{{ zarf_engine_namespaces }}"

- name: Check that a package or a document is named
  airgap.zarf.stop:
    msg: Set zarf_package to a package, or zarf_prerequisites to a document.
  when: not zarf_package and not zarf_prerequisites

- name: Check the prerequisites  # noqa: run-once[task]
  airgap.zarf.zarf_prerequisites:
    package: "{{ zarf_package }}"
    document: "{{ zarf_prerequisites }}"
    enforce: "{{ zarf_prerequisites_enforce }}"
    check_packages: "{{ zarf_check_packages }}"
    parameters:  # An omit among the arguments themselves would also drop a module default.
      wait: "{{ zarf_prerequisites_wait | default(omit, true) }}"
      engine_namespaces: "{{ zarf_engine_namespaces | default(omit, true) }}"
      public_key: "{{ zarf_public_key | default(omit, true) }}"
      verify: "{{ zarf_verify | default(omit, true) }}"
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_verdict
  # Unmet requirements fail the role below, once its facts are set.
  failed_when: _zarf_verdict is failed and not _zarf_verdict.unmet | default([])

- name: Keep the findings for later tasks
  ansible.builtin.set_fact:
    zarf_prerequisites_document: "{{ _zarf_verdict.document or {} }}"
    zarf_prerequisites_checked: "{{ _zarf_verdict.checked }}"
    zarf_prerequisites_unmet: "{{ _zarf_verdict.unmet }}"
    zarf_prerequisites_skipped: "{{ _zarf_verdict.skipped_checks }}"
  no_log: true  # At -v, Ansible would print them all as one line.

- name: List what was checked
  ansible.builtin.debug:
    msg: "{{ [_zarf_verdict.msg] + _zarf_verdict.checked + _zarf_verdict.skipped_checks }}"
  when: not zarf_quiet | bool

- name: Report the unmet requirements
  airgap.zarf.stop:
    msg: "{{ _zarf_verdict.msg }}"
  when: zarf_prerequisites_enforce | bool and _zarf_verdict.unmet | length > 0
