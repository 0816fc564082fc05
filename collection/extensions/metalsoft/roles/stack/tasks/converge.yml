---
- name: Converge the packages
  airgap.zarf.zarf_stack:
    kubeconfig: "{{ stack_kubeconfig }}"
    parameters: "{{ stack_settings | metalsoft_stack(stack_state_wanted | default('present')) }}"
  delegate_to: "{{ stack_delegate }}"
  become: "{{ stack_on_server }}"
