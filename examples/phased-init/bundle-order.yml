---
- name: Initialise a cluster around its storage provider
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Seed the registry
      airgap.zarf.zarf_init:
        init_package: "{{ init_package }}"
        components: [zarf-injector, zarf-seed-registry]
        registry_mode: "{{ registry_mode | default(omit) }}"

    - name: Deploy the storage provider through the seed
      airgap.zarf.zarf_package_deploy:
        package: "{{ provider_package }}"

    - name: Bring up the registry, the agent and the git server
      airgap.zarf.zarf_init: &second_phase
        init_package: "{{ init_package }}"
        components: [zarf-registry, zarf-agent, git-server]
        git_push_password: "{{ git_push_password | default(omit) }}"

    - name: Push the provider's image to the permanent registry
      airgap.zarf.zarf_package_deploy:
        package: "{{ provider_package }}"

    - name: Push the registry's own images to it
      airgap.zarf.zarf_init: *second_phase

    - name: Deploy the app
      airgap.zarf.zarf_package_deploy:
        package: "{{ app_package }}"
