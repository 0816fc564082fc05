---
- name: Go back
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Roll the shop back
      airgap.zarf.zarf_package_rollback:
        package: shop
        to_version: "1.0.0"
