---
# The first tasks of every role. One host works for all only if all ask the same of the same cluster: a plain run_once
# would converge the first host's cluster, and report ok for the others'.
# The results are registered because a register, unlike a fact, is also renewed on a host that skips the role.
- name: Compare the hosts' settings
  airgap.zarf.work_fingerprint:
    work: ["{{ zarf_delegate_to }}", "{{ zarf_kubeconfig }}", "{{ zarf_context }}", "{{ _zarf_work }}"]
  when: ansible_play_batch | length > 1
  register: _zarf_asked
  no_log: true

- name: Let one host act for all if their settings agree  # noqa: run-once[task]
  ansible.builtin.set_fact:
    _zarf_once: >-
      {{ zarf_run_once | bool and ansible_play_batch | map('extract', hostvars)
         | map(attribute='_zarf_asked.fingerprint', default='') | unique | list | length == 1 }}
  when: ansible_play_batch | length > 1
  run_once: true
  register: _zarf_shared
