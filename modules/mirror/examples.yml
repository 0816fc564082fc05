- name: Mirror a package's images and repositories, with no cluster
  airgap.zarf.zarf_package_mirror_resources:
    package: "{{ package_file }}"
    registry_url: "{{ registry }}/mirror"
    registry_push_username: "{{ registry_user }}"
    registry_push_password: "{{ registry_password }}"
    ca_file: "{{ registry_ca }}"
    git_url: "{{ git_server }}"
    git_push_username: "{{ git_user }}"
    git_push_password: "{{ git_password }}"
