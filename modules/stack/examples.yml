- name: Converge the platform
  airgap.zarf.zarf_stack:
    name: platform
    directory: /srv/zarf
    public_key: release.pub
    packages:
      - path: zarf-init-amd64-v0.84.0.tar.zst
      - path: zarf-package-db-amd64-2.1.0.tar.zst
        outputs: [DB_HOST]
      - path: zarf-package-shop-amd64-1.4.0.tar.zst
        needs: [db]
        imports: {DATABASE: db.DB_HOST}
    overrides:
      shop: {set_variables: {MESSAGE: welcome}}
    parallel: 4

- name: Converge a folder, and remove the packages that have been taken out of it
  airgap.zarf.zarf_stack:
    name: apps
    folder: /srv/zarf/apps
    prune: true

- name: Write the plan of a folder for a reviewer
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    plan_file: /var/tmp/platform.plan
  check_mode: true
  register: plan

- name: Apply exactly that plan
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    plan_digest: "{{ plan.zarf.planDigest }}"

- name: Remove the stack, last package first
  airgap.zarf.zarf_stack:
    folder: /srv/zarf
    state: absent
