---
- name: Run every module on a remote host
  hosts: all
  gather_facts: false
  vars:
    pulled: "{{ pull.zarf.path }}"
  module_defaults:
    group/airgap.zarf.zarf:
      kubeconfig: "{{ lookup('file', kubeconfig_file) | from_yaml }}"
      plain_http: true
      lock_timeout: 10m
  tasks:
    - airgap.zarf.zarf_init:
        init_package: "{{ init_package }}"
        registry_mode: "{{ registry_mode }}"
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_package_pull:
        package: "{{ source }}"
        output_directory: ~/packages
      register: pull
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_package_mirror_resources:
        package: "{{ pulled }}"
        registry_url: "{{ mirror }}"
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_shipment:
        packages: ["{{ pulled }}"]
        dest: ~/shipment

    - airgap.zarf.zarf_store:
        path: ~/store
        add: [~/shipment]
      register: store

    - airgap.zarf.zarf_package_publish:
        package: "{{ store.zarf.packages[0].source }}"
        repository: "oci://{{ mirror }}/published"

    - airgap.zarf.zarf_package_inspect:
        package: "{{ pulled }}"
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_package_documentation:
        package: "{{ pulled }}"

    - airgap.zarf.zarf_package_sbom:
        package: "{{ pulled }}"
        dest: ~/sboms

    - airgap.zarf.zarf_prerequisites:
        package: "{{ pulled }}"

    - airgap.zarf.zarf_stack_plan:
        packages: ["{{ pulled }}"]

    - airgap.zarf.zarf_package_deploy:
        package: "{{ pulled }}"
        set_variables:
          MESSAGE: "{{ inventory_hostname }}"
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_stack:
        name: remote
        label: "{{ inventory_hostname }}"
        packages: ["{{ pulled }}"]
        set_variables:
          MESSAGE: "{{ inventory_hostname }}"
      register: stack
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_image_info:
        sboms: [~/sboms]

    - airgap.zarf.zarf_audit_report:
        dest: ~/audit
        hosts: ["{{ inventory_hostname }}"]
        results: ["{{ stack }}"]

    - airgap.zarf.zarf_rollout_site:
        step: preview
        stack: {packages: []}
      register: site

    - airgap.zarf.zarf_rollout_report:
        dest: "~/rollout-{{ inventory_hostname }}"
        hosts: [here]
        answers: {here: ["{{ site | combine({'step': 'preview'}) }}"]}

    - airgap.zarf.zarf_kubectl:
        args: [get, configmap, remote, --namespace=remote, "--output=jsonpath={.data.message}"]

    - airgap.zarf.zarf_cluster_info:

    - airgap.zarf.zarf_state_info:

    - airgap.zarf.zarf_health_info:

    - airgap.zarf.zarf_package_info:

    - airgap.zarf.zarf_support_bundle:
        dest: ~/support.tar.gz

    - airgap.zarf.zarf_package_rollback:
        package: remote
        to_number: 1

    - airgap.zarf.zarf_stack_info:
        name: remote

    - airgap.zarf.zarf_stack_rollback:
        name: remote
        to_label: "{{ inventory_hostname }}"

    - airgap.zarf.zarf_registry_prune:
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_package_remove:
        package: remote
      async: "{{ limit }}"
      poll: 1

    - airgap.zarf.zarf_update_creds:
        service: agent
        renew_before: 1h
      async: "{{ limit }}"
      poll: 1
