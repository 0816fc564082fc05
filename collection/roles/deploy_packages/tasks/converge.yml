---
# Ansible prints what it loops over, so a call holds only positions, and none of the items' parameters.
- name: Converge the packages
  airgap.zarf.call_stack:
    source: "{{ _zarf_source }}"
    packages: "{{ _zarf_items }}"
    overrides: "{{ _zarf_overrides }}"
    settings: "{{ _zarf_settings | combine({'result_prefix': _zarf_prefix}) }}"
    wrappers: "{{ _zarf_wrappers }}"
    call: "{{ _zarf_call }}"
    before: "{{ _zarf_calls.note | default({}) }}"  # Within a loop, the register holds the latest result.
    show_digest: true
  vars:
    _zarf_prefix: "{{ inventory_hostname ~ '-' if ansible_play_hosts_all | length > 1 and not _zarf_for_all else '' }}"
  delegate_to: "{{ _zarf_call.host | default('localhost') }}"  # Or this would hide a fault in the loop.
  loop: "{{ _zarf_items | airgap.zarf.stack_calls(_zarf_overrides, _zarf_delegate) }}"
  loop_control:
    loop_var: _zarf_call
    label: "{{ _zarf_call.label }}"
  register: _zarf_calls
