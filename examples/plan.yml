---
- name: Review, then apply
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Deploy the folder
      airgap.zarf.zarf_stack:
        name: platform
        folder: /srv/zarf/platform
        plan_file: /srv/zarf/platform.plan
        plan_digest: "{{ omit if ansible_check_mode else digest }}"
      register: stack

    - name: Show the digest
      ansible.builtin.debug:
        var: stack.zarf.planDigest
      when: ansible_check_mode
