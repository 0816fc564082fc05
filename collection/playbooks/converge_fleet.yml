---
# One cluster for each host of the group clusters. The inventory gives each its zarf_kubeconfig and its stack,
# as for the audit, with paths as that host sees them.
# ansible-playbook -i inventory.yml airgap.zarf.converge_fleet

# Ansible skips a play that has no hosts, and would exit with 0.
- name: Make sure that there is a cluster to converge
  hosts: all,localhost
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Check that there is a cluster to converge  # noqa: run-once[task]
      airgap.zarf.stop:
        msg: >-
          No host of the inventory, within any --limit, is in the group clusters, so nothing was converged.
          Put the clusters' hosts in that group.
      when: groups.clusters | default([]) | intersect(ansible_play_hosts_all) | length == 0
      run_once: true

- name: Converge each host's own cluster
  hosts: clusters
  gather_facts: false
  roles:
    - role: airgap.zarf.deploy_packages
      vars:
        zarf_delegate_to: "{{ hostvars[inventory_hostname].zarf_delegate_to | default(inventory_hostname) }}"
