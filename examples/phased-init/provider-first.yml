---
- name: Initialise a cluster after its storage provider
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the storage provider from its own registry
      airgap.zarf.zarf_package_deploy: &provider
        package: "{{ provider_package }}"
        connected: true

    - name: Seed the registry and bring up the git server
      airgap.zarf.zarf_init:
        init_package: "{{ init_package }}"
        components: [zarf-injector, zarf-seed-registry, git-server]
        registry_mode: "{{ registry_mode | default(omit) }}"

    - name: Bring up the registry and the agent
      airgap.zarf.zarf_init:
        init_package: "{{ init_package }}"
        components: [zarf-registry, zarf-agent]

    - name: Tell the agent to leave the provider alone
      airgap.zarf.zarf_package_deploy: *provider

    - name: Deploy the app
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
