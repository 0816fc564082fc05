---
# Takes each host's stack through the fleet in waves, and leaves rollout.json and rollout.html in zarf_report_dir.
# The exit status is 0 only if no site failed. Running it again resumes.
# ansible-playbook -i inventory.yml airgap.zarf.rollout -e zarf_rollout_waves=1,10%,100% -e zarf_rollout_soak=10m

# Ansible skips a play that has no hosts, and would exit with 0.
- name: Make sure that there is a site
  hosts: all,localhost
  gather_facts: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Check that there is a site  # noqa: run-once[task]
      airgap.zarf.stop:
        msg: >-
          No host of the inventory, within any --limit, is in the group clusters, so nothing was rolled out.
          Put the clusters' hosts in that group.
      when: groups.clusters | default([]) | intersect(ansible_play_hosts_all) | length == 0
      run_once: true

- name: Preview every site
  hosts: clusters
  gather_facts: false
  any_errors_fatal: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Preview the sites
      ansible.builtin.import_role:
        name: airgap.zarf.deploy_packages
        tasks_from: rollout_preview.yml

# Ansible ends a playbook with its last host. localhost is here to write the report if a gate loses every site.
- name: Take the waves in turn
  hosts: clusters,localhost
  gather_facts: false
  any_errors_fatal: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Roll the release out
      ansible.builtin.import_role:
        name: airgap.zarf.deploy_packages
        tasks_from: rollout.yml

- name: Say how the rollout ended
  hosts: localhost,clusters
  gather_facts: false
  any_errors_fatal: false
  strategy: ansible.builtin.linear
  tasks:
    - name: Say where the report is  # noqa: run-once[task]
      ansible.builtin.debug:
        msg: >-
          See {{ _zarf_rollout.html_file }}{{ ', and review ' ~ _zarf_rollout.plan_file if _zarf_rollout.plan_file else '' }}
      run_once: true

    - name: Report each site that failed
      airgap.zarf.stop:
        msg: "{{ _zarf_rollout.findings[inventory_hostname] }}"
      when:
        - inventory_hostname in _zarf_rollout.findings
        # A --limit leaves localhost out, and some host must be left to report the halt.
        - _zarf_rollout.halt == '' or inventory_hostname != ansible_play_hosts | first

    - name: Report the halt  # noqa: run-once[task]
      airgap.zarf.stop:
        msg: "{{ _zarf_rollout.halt }}"
      when: _zarf_rollout.halt != ''
      run_once: true
