---
- name: Fetch a package
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Pull and verify
      airgap.zarf.zarf_package_pull:
        package: oci://registry.example.com/packages/shop:1.0.0
        public_key: /srv/zarf/publisher.pub
        output_directory: /srv/zarf/outbound
      register: pulled
