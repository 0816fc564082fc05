---
- name: Configure the shop
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the shop
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
        set_variables:
          MESSAGE: welcome
          DB_PASSWORD: "{{ db_password }}"
