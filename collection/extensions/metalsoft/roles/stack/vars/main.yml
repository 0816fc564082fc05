---
# These are evaluated where they are used, and never set as facts, so that no task prints the secrets in them.

# Ansible would run any {{ }} in an extra variable, such as a password, as a template. Read as a file, it stays text.
stack_extravars: "{{ lookup('ansible.builtin.file', playbook_dir ~ '/../env/extravars') | from_yaml }}"
stack_settings: "{{ stack_extravars | metalsoft_settings }}"
stack_version: "{{ lookup('ansible.builtin.file', playbook_dir ~ '/VERSION') }}"

stack_hosts: "{{ groups | metalsoft_hosts(stack_settings.node_groups) }}"
stack_answering: >-
  {{ (stack_hosts.leaving + stack_hosts.joining) | map('extract', hostvars)
     | selectattr('stack_probe.rc', 'defined') | selectattr('stack_probe.rc', '==', 0)
     | map(attribute='inventory_hostname') | list }}

# A server that is neither joining nor leaving is up at every stage.
stack_server: "{{ (stack_hosts.staying + stack_answering + stack_hosts.joining) | first }}"
stack_on_server: "{{ stack_settings.work_on == 'server' }}"
stack_delegate: "{{ stack_server if stack_on_server else 'localhost' }}"
stack_kubeconfig: "{{ stack_settings.kubeconfig or stack_search.stdout_lines | last }}"

# ansible-runner itself names the folder only in AWX_ISOLATED_DATA_DIR.
stack_ident: >-
  {{ lookup('ansible.builtin.env', 'ANSIBLE_RUNNER_IDENT')
     or lookup('ansible.builtin.env', 'AWX_ISOLATED_DATA_DIR') | basename
     or undef('ANSIBLE_RUNNER_IDENT is not set; run the playbook with ansible-runner') }}
stack_artifacts: "{{ playbook_dir }}/../artifacts/{{ stack_ident }}"
