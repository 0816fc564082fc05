---
- name: Pack a release for the site
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Ship what the site lacks
      airgap.zarf.zarf_shipment:
        packages: ["oci://registry.example.com/packages/shop:{{ version }}"]
        public_key: /srv/zarf/publisher.pub
        holdings: "{{ holdings | default(omit) }}"
        dest: /srv/zarf/media/{{ version }}
        signing_key: /srv/zarf/shipper.key
