---
- name: List the packages
  ansible.builtin.import_tasks: plan.yml

- name: Converge them
  ansible.builtin.include_role:
    name: airgap.zarf.deploy_packages
    apply:
      become: "{{ stack_on_server }}"
  vars:
    zarf_packages_to_deploy: "{{ (stack_settings.packages or stack_plan.packages) | metalsoft_items(stack_settings) }}"
    zarf_kubeconfig: "{{ stack_kubeconfig }}"
    zarf_delegate_to: "{{ stack_delegate }}"
    zarf_prerequisites_wait: "{{ stack_settings.ready_timeout }}s"
