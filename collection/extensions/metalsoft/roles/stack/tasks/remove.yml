---
- name: Remove the packages, the last first
  when: stack_settings.remove_on_delete
  block:
    - name: Find the cluster
      ansible.builtin.import_tasks: connect.yml

    - name: List the packages
      ansible.builtin.import_tasks: plan.yml

    - name: Remove them
      ansible.builtin.include_role:
        name: airgap.zarf.deploy_packages
        apply:
          become: "{{ stack_on_server }}"
      vars:
        zarf_packages_to_deploy: >-
          {{ (stack_settings.packages or stack_plan.packages) | metalsoft_items(stack_settings) | metalsoft_removals }}
        zarf_kubeconfig: "{{ stack_kubeconfig }}"
        zarf_delegate_to: "{{ stack_delegate }}"
