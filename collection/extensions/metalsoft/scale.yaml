---
# The platform runs this at preDeploy and again at postDeploy, and does not say which.
- name: Prepare to scale
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the platform's variables
      ansible.builtin.import_role:
        name: stack
        tasks_from: begin

    - name: Group the servers that leave or join
      ansible.builtin.add_host:
        name: "{{ item }}"
        groups: stack_changing
      loop: "{{ stack_hosts.leaving + stack_hosts.joining }}"
      changed_when: false

- name: See which of them answer
  hosts: stack_changing
  gather_facts: false
  tasks:
    - name: Ask for the host name
      ansible.builtin.raw: uname -n
      register: stack_probe
      ignore_unreachable: true
      failed_when: false
      changed_when: false
      check_mode: false

- name: Scale the cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Find the cluster
      ansible.builtin.import_role:
        name: stack
        tasks_from: connect

    - name: Remove and admit nodes
      ansible.builtin.import_role:
        name: stack
        tasks_from: scale

    - name: Write the outputs
      ansible.builtin.import_role:
        name: stack
        tasks_from: outputs
