---
- name: Work in a temporary folder
  when: not ansible_check_mode
  block:
    - name: Make the folder
      ansible.builtin.tempfile:
        state: directory
        prefix: zarf-build-
      register: zarf_build
      changed_when: false

    - name: Clone the source
      ansible.builtin.git:
        repo: "{{ zarf_git_url }}"
        version: "{{ zarf_git_version | default('HEAD') }}"
        dest: "{{ zarf_build.path }}/source"
      changed_when: false

    - name: Read what the manual is made of
      ansible.builtin.include_vars: "{{ playbook_dir | dirname }}/meta/manual.yml"

    - name: Install the manual
      ansible.builtin.copy:
        src: "{{ zarf_build.path }}/source/{{ item }}"
        dest: "{{ playbook_dir | dirname }}/{{ item | dirname }}/"
        remote_src: "{{ (zarf_build.path ~ '/source/' ~ item) is directory }}"  # Copies a folder in one step.
        mode: u=rwX,go=rX
      loop: "{{ zarf_manual }}"
      when: (zarf_build.path ~ '/source/' ~ item) is exists  # An older release has less.

    - name: Build the programs
      ansible.builtin.include_tasks: build_binaries.yml
      when: zarf_release_dir | default('') == ''
  always:
    - name: Remove the folder
      ansible.builtin.file:
        path: "{{ zarf_build.path }}"
        state: absent
      when: zarf_build.path is defined
      changed_when: false
