---
- name: Remove the zarf stack
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the platform's variables
      ansible.builtin.import_role:
        name: stack
        tasks_from: begin

    - name: Remove the packages
      ansible.builtin.import_role:
        name: stack
        tasks_from: remove

    - name: Write the outputs
      ansible.builtin.import_role:
        name: stack
        tasks_from: outputs
