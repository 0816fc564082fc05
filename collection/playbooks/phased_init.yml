---
# For a cluster with no storage, whose provider's images must come from zarf's own registry.
# ansible-playbook airgap.zarf.phased_init -e init_package=FILE -e storage_package=FILE
- name: Initialise zarf in phases, around its storage provider
  hosts: localhost
  gather_facts: false
  roles:
    - role: airgap.zarf.deploy_packages
      vars:
        zarf_stack: {}  # Not the one that the inventory may give this host.
        zarf_packages_to_deploy:
          - path: "{{ init_package }}"
            package_type: init
            components: [zarf-injector, zarf-seed-registry]
            check_prerequisites: false
          - &storage
            path: "{{ storage_package }}"
          - &registry
            path: "{{ init_package }}"
            package_type: init
            components: [zarf-registry, zarf-agent]
          # The seed had no volume, so the images pushed to it went with it. These two push them again.
          - *storage
          - *registry
