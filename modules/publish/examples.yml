- name: Publish a signed package to the site's registry
  airgap.zarf.zarf_package_publish:
    package: /srv/zarf/zarf-package-shop-amd64-1.4.0.tar.zst
    public_key: /srv/zarf/publisher.pub
    repository: oci://registry.site.example/packages
    repository_username: pusher
    repository_password: "{{ registry_password }}"
    ca_file: /srv/zarf/site-ca.pem
  register: published

- name: Show its address
  ansible.builtin.debug:
    var: published.zarf.reference
