---
- name: Find the programs
  ansible.builtin.find:
    paths: ["{{ zarf_folder }}"]
    patterns: ['^zarf_[a-z_]+(-(linux|darwin)-(amd64|arm64))?$']
    use_regex: true
    recurse: true
  register: zarf_found

- name: Work out where each one goes
  ansible.builtin.set_fact:
    zarf_sources: "{{ zarf_found.files | map(attribute='path') | list }}"
    zarf_targets_in_bin: >-
      {{ zarf_found.files | map(attribute='path') | map('basename')
         | map('regex_replace', '^([^-]+)$', '\1-' ~ zarf_controller)
         | map('regex_replace', '^([^-]+)-(.+)$', '\2/\1') | list }}

- name: Check that there are programs, and one of each
  ansible.builtin.assert:
    that: 0 < zarf_sources | length == zarf_targets_in_bin | unique | length
    fail_msg: >-
      {{ zarf_folder }} must hold one release of each program, named like zarf_init-linux-amd64.
      It holds: {{ zarf_sources | join(', ') or 'none' }}.
    quiet: true

- name: Make the platforms' folders
  ansible.builtin.file:
    path: "{{ zarf_bin }}/{{ item }}"
    state: directory
    mode: "0755"
  loop: "{{ zarf_targets_in_bin | map('dirname') | unique | list }}"

# Unlike copy, get_url checks a SHA-256 before it replaces anything.
- name: Install the programs
  ansible.builtin.get_url:
    url: "file://{{ item.0 | urlencode }}"
    dest: "{{ zarf_bin }}/{{ item.1 }}"
    checksum: "{{ ('sha256:' ~ lookup('file', item.0 ~ '.sha256').split()[0]) if (item.0 ~ '.sha256') is file else omit }}"
    force: true
    mode: "0755"
  loop: "{{ zarf_sources | zip(zarf_targets_in_bin) | list }}"
  loop_control:
    label: "{{ item.1 }}"

- name: Record their versions
  when: not ansible_check_mode
  block:
    - name: Ask the programs that the controller can run
      ansible.builtin.command:
        argv: ["{{ zarf_bin }}/{{ item }}", --describe]
      loop: "{{ zarf_targets_in_bin | select('match', zarf_controller ~ '/') | list }}"
      register: zarf_described
      changed_when: false

    - name: Write bin/versions.json
      ansible.builtin.template:
        src: "{{ playbook_dir }}/templates/versions.json.j2"
        dest: "{{ zarf_bin }}/versions.json"
        mode: "0644"
