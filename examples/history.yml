---
- name: Look back
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the shop's history
      airgap.zarf.zarf_package_info:
        package: shop
      register: shop

    - name: Show its deploys
      ansible.builtin.debug:
        msg: "{{ shop.history | map(attribute='version') | zip(shop.history | map(attribute='outcome')) | map('join', ' ') | list }}"
