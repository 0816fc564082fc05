---
# ansible-playbook airgap.zarf.converge_folder -e zarf_plan_directory=/srv/zarf
- name: Verify, order and converge a folder of packages
  hosts: localhost
  gather_facts: false
  roles:
    - airgap.zarf.plan_packages
    - airgap.zarf.deploy_packages
