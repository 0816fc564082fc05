---
- name: Give a result of each kind, with no cluster
  hosts: all
  gather_facts: false
  tasks:
    - name: ok
      airgap.zarf.zarf_kubectl:
        args: [config, view, -o, !unsafe 'go-template={{"{{ 6 * 7 }}"}}']
      register: printed

    - name: templates stay text
      ansible.builtin.debug:
        msg: "{{ printed.zarf.output }}"

    - name: failed
      airgap.zarf.zarf_kubectl:
        argz: [version]
      ignore_errors: true

    - name: async
      airgap.zarf.zarf_kubectl:
        args: "{{ item }}"
      loop: [[version, --client], [config, view]]
      async: 300
      poll: 1

    - name: noisy
      airgap.zarf.zarf_kubectl:
        wrapper_binary: "{{ programs }}/noisy"

    - name: silent
      airgap.zarf.zarf_kubectl:
        wrapper_binary: "{{ programs }}/silent"
      ignore_errors: true
