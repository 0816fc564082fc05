- name: Write a support bundle
  airgap.zarf.zarf_support_bundle:
    dest: /srv/zarf/support/{{ inventory_hostname }}.tar.gz
  register: support

- name: Say what it lacks
  ansible.builtin.debug:
    var: support.zarf.unread

- name: Write one about the shop alone, with longer logs
  airgap.zarf.zarf_support_bundle:
    dest: /srv/zarf/support/shop.tar.gz
    namespaces: [shop]
    log_lines: 2000
