---
- name: See that the shop has its prices
  airgap.zarf.zarf_kubectl:
    args: [get, configmap/prices, --namespace=shop]
