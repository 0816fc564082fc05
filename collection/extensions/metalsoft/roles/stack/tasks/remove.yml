---
- name: Remove the packages, the last first
  when: stack_settings.remove_on_delete
  block:
    - name: Find the cluster
      ansible.builtin.import_tasks: connect.yml

    - name: Remove them
      ansible.builtin.import_tasks: converge.yml
      vars:
        stack_state_wanted: absent
