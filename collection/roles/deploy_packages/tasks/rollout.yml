---
# Part of the rollout playbook.
- name: Judge the previews  # noqa: run-once[task]
  airgap.zarf.rollout_decide:
    dest: "{{ zarf_report_dir | default('zarf-rollout', true) }}"
    hosts: "{{ ansible_play_hosts_all | select('in', groups.clusters) | list }}"
    groups: "{{ groups }}"
    registers: {preview: _zarf_previewed}
  run_once: true
  register: _zarf_rollout

- name: End if no wave is to start
  ansible.builtin.meta: end_play
  when: _zarf_rollout.wave == 0

# Ansible would otherwise find a misspelt module only once the first wave is deployed.
- name: Load the gate, and run none of it  # noqa: run-once[task]
  ansible.builtin.include_tasks:
    file: "{{ _zarf_gate }}"
    apply: {when: false}
  loop: "{{ _zarf_rollout.gates }}"
  loop_control:
    loop_var: _zarf_gate
  run_once: true

# Every host includes every wave, or Ansible would run the waves in the order in which their hosts answer.
- name: List the waves
  ansible.builtin.include_tasks: rollout_wave.yml
  loop: "{{ range(_zarf_rollout.waves_left) | list }}"
  loop_control:
    loop_var: _zarf_round
    label: "{{ _zarf_round + 1 }}"
