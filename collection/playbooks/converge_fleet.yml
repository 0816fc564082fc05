---
# One cluster for each host of the group clusters. The inventory gives each its zarf_kubeconfig,
# and zarf_packages_to_deploy, with paths as that host sees them.
# ansible-playbook -i inventory.yml airgap.zarf.converge_fleet
- name: Converge each host's own cluster
  hosts: clusters
  gather_facts: false
  roles:
    - role: airgap.zarf.deploy_packages
      vars:
        zarf_delegate_to: "{{ inventory_hostname }}"
