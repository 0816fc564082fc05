---
clusters:
  hosts:
    lab:
    north:
    south:
  vars:
    ansible_connection: local
    zarf_kubeconfig: /srv/zarf/{{ inventory_hostname }}.kubeconfig
    zarf_packages_to_deploy:
      - path: /srv/zarf/shop-1.1.0.tar.zst
    zarf_report_dir: /srv/zarf/report
    zarf_rollout_waves: [1, "100%"]
    zarf_rollout_soak: 10m
