---
- name: Use the task keywords that change how a module is run
  hosts: node
  gather_facts: false
  vars:
    whoami: [auth, whoami]
    zarf_defaults:
      kubeconfig: "{{ lookup('file', kubeconfig_file) | from_yaml }}"
      lock_timeout: 5m
  module_defaults:
    group/airgap.zarf.zarf: "{{ zarf_defaults }}"
  tasks:
    - name: delegated
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
        status_file: "{{ folder }}/delegated.json"
      delegate_to: as-app

    - name: async
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
      async: 300
      poll: 1

    - name: async as an unprivileged user
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
      environment:
        ZARF_STATUS_FILE: "{{ folder }}/async.json"
      delegate_to: as-app
      async: 300
      poll: 1

    - name: async, not polled
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
      async: 300
      poll: 0
      register: job

    - name: async, polled later
      ansible.builtin.async_status:
        jid: "{{ job.ansible_job_id }}"
      register: status
      until: status is finished
      retries: 300
      delay: 1

    - name: async with no Python
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
      delegate_to: no-python
      async: 300
      poll: 1
      ignore_errors: true

    - name: print a template
      airgap.zarf.zarf_kubectl:
        args: [config, view, -o, !unsafe 'go-template={{"{{ 6 * 7 }}"}}']
      register: printed

    - name: templates stay text
      ansible.builtin.debug:
        msg: "{{ printed.zarf.output }}"

    - name: a default of another module, given directly
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
        lock_timeout: 1m
      ignore_errors: true

    - name: a misspelt default
      airgap.zarf.zarf_kubectl:
        args: "{{ whoami }}"
      module_defaults:
        group/airgap.zarf.zarf:
          contxt: production
      ignore_errors: true
