---
- name: Order the source folder, as the inputs list no packages
  airgap.zarf.zarf_stack_plan:
    packages: ["{{ stack_settings.package_source }}"]
    preferred: "{{ stack_settings.preferred_packages }}"
    kubeconfig: "{{ stack_kubeconfig }}"
    parameters: "{{ stack_settings.reading }}"
  delegate_to: "{{ stack_delegate }}"
  become: "{{ stack_on_server }}"
  register: stack_plan
  when: not stack_settings.packages
