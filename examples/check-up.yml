---
- name: Find what is wrong with zarf
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Check zarf
      airgap.zarf.zarf_health_info:
      register: health

    - name: Show the findings
      ansible.builtin.debug:
        var: health.findings
