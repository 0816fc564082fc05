---
- name: Repair the shop
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the shop
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
        force_conflicts: "{{ take_back | default(false) }}"
