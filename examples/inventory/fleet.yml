---
clusters:
  hosts:
    north:
    south:
  vars:
    ansible_connection: local
    zarf_kubeconfig: /srv/zarf/{{ inventory_hostname }}.kubeconfig
    zarf_packages_to_deploy:
      - path: /srv/zarf/shop-1.0.0.tar.zst
