---
- name: Take a release in
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Import the shipment
      airgap.zarf.zarf_store:
        path: /srv/zarf/store
        add: ["/srv/zarf/media/{{ version }}"]
        public_key: /srv/zarf/shipper.pub
        holdings_dest: /srv/zarf/holdings.txt
      register: store

    - name: Deploy from the store
      airgap.zarf.zarf_package_deploy:
        package: "{{ (store.zarf.packages | selectattr('name', 'eq', 'shop') | selectattr('version', 'eq', version) | last).source }}"
        public_key: /srv/zarf/publisher.pub
