- name: Keep the running version of each package and the one before it
  airgap.zarf.zarf_registry_prune:

- name: Keep only what runs, and every tag of the images that jobs start on demand
  airgap.zarf.zarf_registry_prune:
    keep_versions: 1
    keep:
      - ghcr.io/acme/jobs/*
      - postgres:15.*
