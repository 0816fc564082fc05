---
# ansible-playbook airgap.zarf.converge_folder -e zarf_plan_directory=/srv/zarf
- name: Verify, order and converge a folder of packages
  hosts: localhost
  gather_facts: false
  roles:
    - role: airgap.zarf.deploy_packages
      vars:
        zarf_stack_folder: "{{ zarf_plan_directory | default('') or undef('Set zarf_plan_directory to the folder of packages.') }}"
        zarf_stack_patterns: "{{ zarf_plan_patterns | default([]) }}"
        zarf_stack_preferred: "{{ zarf_plan_preferred | default([]) }}"
