---
- name: Find the kubeconfig on the first server
  when: not stack_settings.kubeconfig
  block:
    - name: Look where Kubernetes distributions leave it
      ansible.builtin.raw: >-
        for file in {{ stack_settings.kubeconfig_paths | map('quote') | join(' ') }};
        do if [ -r "$file" ]; then echo "$file"; exit 0; fi; done; exit 3
      delegate_to: "{{ stack_server }}"
      become: true
      register: stack_search
      failed_when: stack_search.rc | default(1) not in [0, 3]
      changed_when: false
      check_mode: false

    - name: Report that the server has no kubeconfig
      airgap.zarf.stop:
        msg: >-
          {{ stack_server }} has none of {{ stack_settings.kubeconfig_paths | join(', ') }}.
          Install Kubernetes in an earlier task, or set the input kubeconfig or kubeconfig_paths.
      when: stack_search.rc != 0

- name: Note that there is a cluster to read the outputs from
  ansible.builtin.set_fact:
    stack_connected: true
