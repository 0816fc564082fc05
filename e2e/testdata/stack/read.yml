---
- hosts: localhost
  gather_facts: false
  roles:
    - airgap.zarf.packages
    - airgap.zarf.state
    - airgap.zarf.package_inspect
    - airgap.zarf.plan_packages
    - {role: airgap.zarf.prerequisites, zarf_prerequisites_enforce: false, zarf_quiet: false}
  tasks:
    - ansible.builtin.assert:
        that:
          - "'zarf-agent' in (zarf_packages | selectattr('package', '==', 'init') | first).components"
          - zarf_state.registryInfo.address == registry
          - zarf_state.registryInfo.pushPassword is undefined and zarf_state.agentTLS.key is undefined
          - zarf_state.agentTLS.ca is defined
          - "'registryInfo.pushPassword' in zarf_state_redacted"
          - zarf_package_name == 'info-roles' and zarf_package_version == '1.0.0' and zarf_package_flavor == ''
          - zarf_package_definition.kind == 'ZarfPackageConfig'
          - zarf_package_documentation | list == ['prerequisites']
          - zarf_package_selected_components == ['info-roles']
          - zarf_packages_to_deploy | map(attribute='name') | list == ['info-roles']
          - "'(deployed)' in zarf_plan_mermaid"
          - zarf_prerequisites_document.requires.kubernetes.version == '1.20'
          - zarf_prerequisites_checked | length == 2
          - zarf_prerequisites_unmet | length == 1
          - zarf_prerequisites_skipped | length == 1
          - (zarf_plan_candidates + [base]) | airgap.zarf.deployment_order == [base, planned]
          - zarf_plan_candidates | airgap.zarf.deployment_order(zarf_packages) == [planned]
      vars:
        base: {path: init.tar, name: init, version: v1}
        planned: {path: "{{ zarf_packages_to_deploy[0].path }}", name: info-roles, version: 1.0.0}

    - block:
        - ansible.builtin.debug:
            msg: "{{ zarf_plan_candidates | airgap.zarf.deployment_order }}"
        - ansible.builtin.fail:
      rescue:
        - ansible.builtin.assert:
            that: "'info-roles needs package init' in ansible_failed_result.msg"

    - block:
        - ansible.builtin.include_role:
            name: airgap.zarf.prerequisites
          vars:
            zarf_prerequisites_enforce: true
            zarf_prerequisites: "{{ lookup('file', 'unmet.json') | from_json }}"
        - ansible.builtin.fail:
      rescue:
        - ansible.builtin.assert:
            that:
              - zarf_prerequisites_unmet == ['CRD a.example does not exist', 'CRD b.example does not exist']
              - "'b.example' in ansible_failed_result.msg"

    - ansible.builtin.include_role:
        name: airgap.zarf.state
      vars:
        zarf_include_credentials: true

    - name: Measure the password
      ansible.builtin.debug:
        msg: "{{ zarf_state.registryInfo.pushPassword | hash('sha256') }}"
