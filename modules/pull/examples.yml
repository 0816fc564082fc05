- name: Pull a signed package from a registry with a login and a private authority
  airgap.zarf.zarf_package_pull:
    package: "oci://{{ registry }}/packages/podinfo:1.0.0"
    output_directory: "{{ package_folder }}"
    public_key: "{{ publisher_key }}"
    ca_file: "{{ registry_ca }}"
    oci_username: "{{ registry_user }}"
    oci_password: "{{ registry_password }}"
  register: pulled

- name: Show where it is
  ansible.builtin.debug:
    var: pulled.zarf.path
