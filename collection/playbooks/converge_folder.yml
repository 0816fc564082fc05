---
# ansible-playbook airgap.zarf.converge_folder -e zarf_plan_directory=/srv/zarf
# With zarf_stack_folder in its place, overrides apply while planning, and packages can deploy side by side.
- name: Verify, order and converge a folder of packages
  hosts: localhost
  gather_facts: false
  roles:
    - role: airgap.zarf.plan_packages
      when: zarf_plan_directory | default('', true) | length > 0 and not zarf_stack_folder
    - airgap.zarf.deploy_packages
