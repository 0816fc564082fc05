---
- name: Ask the cluster who each form of kubeconfig logs in as
  hosts: node
  gather_facts: false
  module_defaults:
    airgap.zarf.zarf_kubectl:
      args: [auth, whoami, -o, json]
  tasks:
    - name: default
      airgap.zarf.zarf_kubectl:

    - name: path
      airgap.zarf.zarf_kubectl:
        kubeconfig: ~/second

    - name: list
      airgap.zarf.zarf_kubectl:
      environment:
        KUBECONFIG: "{{ home }}/missing:{{ home }}/second:{{ home }}/.kube/config"

    - name: list and context
      airgap.zarf.zarf_kubectl:
        context: first
      environment:
        KUBECONFIG: "{{ home }}/second:{{ home }}/.kube/config"

    - name: mapping
      airgap.zarf.zarf_kubectl:
        kubeconfig: "{{ inline | from_yaml }}"

    - name: AWX credential
      airgap.zarf.zarf_kubectl:
      delegate_to: localhost

    - name: parameter over AWX credential
      airgap.zarf.zarf_kubectl:
        kubeconfig: "{{ home }}/.kube/config"
      delegate_to: localhost

    - name: unknown context
      airgap.zarf.zarf_kubectl:
        context: frist
      ignore_errors: true
