- name: Keep the running version of each package and the one before it
  airgap.zarf.zarf_registry_prune:

- name: Keep only what runs, and every tag of the images that jobs start on demand
  airgap.zarf.zarf_registry_prune:
    keep_versions: 1
    keep:
      - ghcr.io/acme/jobs/*
      - postgres:15.*

- name: Prune an external registry that no other cluster uses
  airgap.zarf.zarf_registry_prune:
    other_clusters: []

- name: Prune one that two more clusters use
  airgap.zarf.zarf_registry_prune:
    other_clusters:
      - kubeconfig: /etc/zarf/south.yaml
      - context: west
