---
- name: Take over the shop
  hosts: localhost
  gather_facts: false
  tasks:
    # Was: zarf package deploy shop-1.0.0.tar.zst --confirm --set MESSAGE=welcome
    - name: Deploy the shop
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
        set_variables: {MESSAGE: welcome}
