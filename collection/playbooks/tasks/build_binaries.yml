---
- name: Find the programs in it
  ansible.builtin.find:
    paths: "{{ zarf_build.path }}/source/modules"
    patterns: "{{ zarf_programs | default('zarf_*') }}"
    excludes: "{{ omit if zarf_programs is defined else 'zarf_multicall' }}"
    file_type: directory
    recurse: true
    depth: 3
  register: zarf_mains

- name: Check that each program was found
  ansible.builtin.assert:
    that: zarf_missing == []
    fail_msg: "The source has no program {{ zarf_missing | join(', ') }}. Its programs are the folders modules/*/cmd/*."
    quiet: true
  vars:
    zarf_wanted: "{{ zarf_programs | default([]) }}"
    zarf_missing: >-
      {{ (zarf_wanted.split(',') if zarf_wanted is string else zarf_wanted)
         | difference(zarf_mains.files | map(attribute='path') | map('basename')) }}

- name: Build each program, which takes some minutes the first time
  ansible.builtin.command:
    argv: [go, build, -trimpath, -buildvcs=false, -ldflags=-s -w -funcalign=16, -o, "{{ zarf_output }}", .]
    chdir: "{{ item.0 }}"
  environment:
    CGO_ENABLED: "0"
    GOOS: "{{ item.1.partition('-')[0] }}"
    GOARCH: "{{ item.1.partition('-')[2] }}"
  vars:
    zarf_output: "{{ zarf_build.path }}/release/{{ item.0 | basename }}-{{ item.1 }}"
    zarf_targets: "{{ zarf_platforms | default(zarf_controller) }}"
  loop: >-
    {{ zarf_mains.files | map(attribute='path') | sort
       | product(zarf_targets.split(',') if zarf_targets is string else zarf_targets) | list }}
  loop_control:
    label: "{{ zarf_output | basename }}"
  changed_when: false

- name: Install what was built
  ansible.builtin.include_tasks: copy_binaries.yml
  vars:
    zarf_folder: "{{ zarf_build.path }}/release"
