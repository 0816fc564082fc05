---
- name: Look inside a package
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read its definition
      airgap.zarf.zarf_package_inspect:
        package: "{{ app_package }}"
      register: inspected

    - name: Show its components and variables
      ansible.builtin.debug:
        msg:
          components: "{{ inspected.components | map(attribute='name') | join(', ') }}"
          variables: "{{ inspected.definition.variables | default([]) | map(attribute='name') | join(', ') }}"
