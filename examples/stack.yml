---
- name: Run the platform
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the packages
      airgap.zarf.zarf_stack:
        name: platform
        packages:
          - path: /srv/zarf/db-1.0.0.tar.zst
          - path: /srv/zarf/shop-1.0.0.tar.zst
            imports: {MESSAGE: db.DB_HOST}
