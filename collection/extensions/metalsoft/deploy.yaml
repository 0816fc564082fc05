---
- name: Converge the zarf stack
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the platform's variables
      ansible.builtin.import_role:
        name: stack
        tasks_from: begin

    - name: Find the cluster
      ansible.builtin.import_role:
        name: stack
        tasks_from: connect

    - name: Converge the packages
      ansible.builtin.import_role:
        name: stack
        tasks_from: converge

    - name: Write the outputs
      ansible.builtin.import_role:
        name: stack
        tasks_from: outputs
