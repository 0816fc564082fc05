- name: Import a shipment, and note what the site then holds
  airgap.zarf.zarf_store:
    path: /srv/zarf/store
    add: [/media/usb/shipment]
    public_key: /srv/zarf/shipper.pub
    holdings_dest: /srv/zarf/holdings.txt
  register: store

- name: Deploy the newest build of the shop
  airgap.zarf.zarf_package_deploy:
    package: "{{ (store.zarf.packages | selectattr('name', 'eq', 'shop') | last).source }}"
    public_key: /srv/zarf/publisher.pub

- name: Free space
  airgap.zarf.zarf_store:
    path: /srv/zarf/store
    keep_versions: 2
    remove: ["wiki:1.0.0"]
