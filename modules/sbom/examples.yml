- name: Write the SBOMs of a signed package
  airgap.zarf.zarf_package_sbom:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    public_key: /etc/zarf/release.pub
    dest: /srv/sboms/shop
  register: shop

- name: List those that a scanner can read
  ansible.builtin.debug:
    msg: "{{ shop.files | select('search', '[.]json$') | list }}"

- name: Write them as CycloneDX and SPDX
  airgap.zarf.zarf_package_sbom:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    public_key: /etc/zarf/release.pub
    dest: /srv/sboms/shop
    formats: [cyclonedx, spdx]
