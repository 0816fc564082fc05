---
- name: Run a bundle
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the bundle
      airgap.zarf.zarf_stack:
        name: shop
        bundle: /srv/zarf/uds-bundle-shop.tar.zst
        uds_config: /srv/zarf/uds-config.yaml
