---
# Part of the audit playbook. It is here so that it reads the role's variables exactly as a converge does.
- name: Compare the cluster with its stack  # noqa: ignore-errors
  airgap.zarf.call_stack:
    source: "{{ _zarf_source }}"
    packages: "{{ _zarf_items }}"
    overrides: "{{ _zarf_overrides }}"
    settings: "{{ _zarf_settings | combine(_zarf_audit_settings) }}"
    wrappers: "{{ _zarf_wrappers }}"
    call: "{{ _zarf_call }}"
    before: "{{ _zarf_audited.note | default({}) }}"
  vars:
    _zarf_audit_settings:
      check_health: true
      check_cluster: true
      find: "{{ zarf_audit_find | default([], true) }}"
      sboms: "{{ zarf_audit_sboms | default([], true) }}"
      # An audit is bound to no plan, and must not replace the file of one that is under review.
      plan_digest: null
      plan_file: null
    # hostvars lacks the role's default. As in converge_fleet, a host is otherwise its own delegate.
    _zarf_auditor: "{{ hostvars[inventory_hostname].zarf_delegate_to | default(inventory_hostname) or 'localhost' }}"
  delegate_to: "{{ _zarf_call.host | default('localhost') }}"  # Or this would hide a fault in the loop.
  loop: "{{ _zarf_items | airgap.zarf.stack_calls(_zarf_overrides, _zarf_auditor) }}"
  loop_control:
    loop_var: _zarf_call
    label: "{{ _zarf_call.label }}"
  register: _zarf_audited
  check_mode: true
  diff: true
  changed_when: false
  timeout: "{{ zarf_audit_timeout | default(600) }}"
  ignore_errors: true
  ignore_unreachable: true
