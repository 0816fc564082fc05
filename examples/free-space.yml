---
- name: Free the registry's disk
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Delete old images
      airgap.zarf.zarf_registry_prune:
        keep_versions: 2
