---
# Adds the modules' programs to this collection, or replaces some with newer ones. Give either or both of:
#
#   zarf_release_dir   a folder of programs, named <program>-<os>-<architecture>, or just <program> for the
#                      controller's platform. A <file>.sha256 beside one is checked.
#   zarf_git_url       a repository to build them from, with git and Go. zarf_git_version picks a tag or branch,
#                      zarf_programs a list of programs, and zarf_platforms a list such as [linux-arm64].
#                      The manual comes from there too. With zarf_release_dir, only the manual does.
- name: Install the programs of airgap.zarf
  hosts: localhost
  connection: local
  gather_facts: true
  gather_subset: ["!all", "!min", platform]
  vars:
    zarf_bin: "{{ playbook_dir | dirname }}/bin"
    zarf_architectures: {x86_64: amd64, aarch64: arm64}
    zarf_controller: >-
      {{ ansible_facts.system | lower }}-{{ zarf_architectures.get(ansible_facts.machine, ansible_facts.machine) }}
  tasks:
    - name: Check that there is a source
      ansible.builtin.assert:
        that: zarf_release_dir | default('') != '' or zarf_git_url | default('') != ''
        fail_msg: Give -e zarf_release_dir=FOLDER or -e zarf_git_url=URL.
        quiet: true

    - name: Install from the release folder
      ansible.builtin.include_tasks: tasks/copy_binaries.yml
      vars:
        zarf_folder: "{{ zarf_release_dir | expanduser | realpath }}"
      when: zarf_release_dir | default('') != ''

    - name: Install from the repository
      ansible.builtin.include_tasks: tasks/from_git.yml
      when: zarf_git_url | default('') != ''
