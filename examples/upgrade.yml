---
- name: Upgrade the shop
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy all or nothing
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
        rollback_on_failure: true
        prune: true
