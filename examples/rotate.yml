---
- name: Rotate credentials
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Set the registry's pull password
      airgap.zarf.zarf_update_creds:
        service: registry
        registry_pull_password: "{{ registry_password }}"

    - name: Renew the agent's certificate in its last month
      airgap.zarf.zarf_update_creds:
        service: agent
        renew_before: 30d
