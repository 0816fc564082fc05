- name: Ship what two sites lack, in files that fit a CD
  airgap.zarf.zarf_shipment:
    packages:
      - oci://registry.example.com/packages/shop:1.1.0
      - path: /srv/zarf/zarf-init-amd64-v0.84.0.tar.zst
        verify: never
    public_key: /srv/zarf/publisher.pub
    holdings: [/srv/zarf/north.txt, /srv/zarf/south.txt]
    dest: /srv/zarf/outbound/update
    volume_size: 650MB
    signing_key: /srv/zarf/shipper.key
    signing_key_password: "{{ shipper_password }}"
  register: shipment

- name: Show what must be carried
  ansible.builtin.debug:
    var: shipment.zarf.volumes
