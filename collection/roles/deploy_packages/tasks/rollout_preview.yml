---
# Part of the rollout playbook. It is here so that it reads the role's variables exactly as a converge does.
- name: Preview the site  # noqa: ignore-errors
  airgap.zarf.rollout_step:
    step: preview
    site: "{{ _zarf_site }}"
  delegate_to: "{{ _zarf_call.host | default('localhost') }}"  # Or this would hide a fault in the variables.
  vars:
    _zarf_call: "{{ _zarf_site_call }}"
  register: _zarf_previewed
  diff: "{{ ansible_check_mode }}"  # For the plan.
  timeout: "{{ zarf_audit_timeout | default(600) }}"
  ignore_errors: true
