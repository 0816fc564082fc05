---
# Checks each host's cluster against its stack, changes nothing, and leaves audit.json and audit.html in zarf_report_dir.
# The exit status is 0 only if every cluster was checked and matches.
# ansible-playbook -i inventory.yml airgap.zarf.audit -e zarf_report_dir=/var/lib/zarf-audit

# Ansible skips a play that has no hosts, and would exit with 0.
- name: Make sure that there is a cluster to audit
  hosts: all,localhost
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Check that there is a cluster to audit  # noqa: run-once[task]
      airgap.zarf.stop:
        msg: >-
          No host of the inventory, within any --limit, matches "{{ _zarf_pattern }}", so nothing was audited.
          Put the clusters' hosts in the group clusters, or name them with -e zarf_audit_hosts=PATTERN.
      vars:
        _zarf_pattern: "{{ zarf_audit_hosts | default('clusters') }}"
      when: query('ansible.builtin.inventory_hostnames', _zarf_pattern) | intersect(ansible_play_hosts_all) | length == 0
      run_once: true

- name: Audit each host's own cluster
  hosts: "{{ zarf_audit_hosts | default('clusters') }}"
  gather_facts: false
  strategy: ansible.builtin.linear  # The report waits for every host.
  tasks:
    - name: Preview the converge
      ansible.builtin.import_role:
        name: airgap.zarf.deploy_packages
        tasks_from: audit.yml

    - name: Write the report  # noqa: run-once[task]
      airgap.zarf.zarf_audit_report:
        directory: "{{ '.' | realpath }}"  # Where the command was typed, and not the playbook's folder.
        dest: "{{ zarf_report_dir | default('zarf-audit', true) }}"
        hosts: "{{ ansible_play_hosts_all }}"
        results: "{{ ansible_play_hosts_all | map('extract', hostvars) | map(attribute='_zarf_audited', default={}) | list }}"
        fleet: "{{ query('ansible.builtin.inventory_hostnames', zarf_audit_hosts | default('clusters')) }}"  # Beyond --limit.
        find: "{{ zarf_audit_find | default([], true) }}"
        require_health: "{{ zarf_audit_require_health | default(true) }}"
      vars:
        # The controller also gets what the inventory says for all hosts.
        ansible_connection: local
        ansible_become: false
      delegate_to: localhost
      run_once: true
      check_mode: false
      changed_when: false
      register: zarf_audit

    - name: Say where the report is  # noqa: run-once[task]
      ansible.builtin.debug:
        msg: "{{ zarf_audit.msg }}. See {{ zarf_audit.html_file }}"
      run_once: true

    - name: Report each cluster that did not pass
      airgap.zarf.stop:
        msg: "{{ zarf_audit.findings[inventory_hostname] }}"
      when: inventory_hostname in zarf_audit.findings
