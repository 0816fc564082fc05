---
clusters:
  hosts:
    north: {shop_version: 1.1.0}
    south: {shop_version: 1.0.0}
  vars:
    ansible_connection: local
    zarf_kubeconfig: /srv/zarf/{{ inventory_hostname }}.kubeconfig
    zarf_packages_to_deploy:
      - path: /srv/zarf/shop-{{ shop_version }}.tar.zst
    zarf_audit_find:
      - pkg:maven/org.apache.logging.log4j/log4j-core < 2.17
