---
- name: Print the bundle's version
  ansible.builtin.debug:
    msg: "zarf-metalsoft {{ stack_version }}"

- name: Check the inputs and the inventory
  ansible.builtin.debug:
    msg: "The cluster's servers are {{ (stack_hosts.staying + stack_hosts.joining) | join(', ') }}."

# Without its execute bit the program would be copied to a cache outside the project.
- name: Restore the mode that unzipping drops
  ansible.builtin.file:
    path: "{{ item }}"
    mode: "0755"
  loop: "{{ stack_platforms | map('regex_replace', '$', '/zarf_multicall') | list }}"
  loop_control:
    label: "{{ item | dirname | basename }}"
  vars:
    stack_bin: "{{ playbook_dir }}/collections/ansible_collections/airgap/zarf/bin"
    stack_platforms: >-
      {{ [stack_bin] | product(lookup('ansible.builtin.file', stack_bin ~ '/versions.json') | from_json)
         | map('join', '/') | list }}
  changed_when: false
