---
- name: Initialise a cluster and deploy an app to it
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Initialise zarf
      airgap.zarf.zarf_init:
        init_package: "{{ init_package }}"
        registry_mode: "{{ registry_mode | default(omit) }}"

    - name: Deploy the app
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
