---
# The platform keeps only what the latest successful task wrote, so every playbook writes every output.
- name: Read the cluster for the outputs
  delegate_to: "{{ stack_delegate }}"
  become: "{{ stack_on_server }}"
  when: stack_connected | default(false)
  block:
    - name: List the deployed packages
      airgap.zarf.zarf_package_info:
        kubeconfig: "{{ stack_kubeconfig }}"
      register: stack_deployed

    - name: Read zarf's state
      airgap.zarf.zarf_state_info:
        kubeconfig: "{{ stack_kubeconfig }}"
      register: stack_state

- name: Make the folder for the outputs
  ansible.builtin.file:
    path: "{{ stack_artifacts }}"
    state: directory
    mode: "0700"
  changed_when: false

- name: Write the outputs
  ansible.builtin.copy:
    dest: "{{ stack_artifacts }}/context.json"
    content: "{{ stack_settings.carried | combine(stack_outputs) | to_nice_json }}\n"
    mode: "0600"
  vars:
    stack_outputs:
      bundle_version: "{{ stack_version }}"
      stack_domain: "{{ stack_settings.domain }}"
      deployed_packages: "{{ stack_deployed.packages | default([]) | map(attribute='package') | unique | join(',') }}"
      registry_address: "{{ stack_state.state.registryInfo.address | default('') }}"
      scale_stage: "{{ stack_stage | default('') }}"
  changed_when: false
  diff: false
  no_log: true
