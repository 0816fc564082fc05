---
# Part of the rollout playbook.
- name: Start the wave
  ansible.builtin.include_tasks: rollout_site.yml
  when: inventory_hostname in _zarf_rollout.orders

- name: Judge the wave  # noqa: run-once[task]
  airgap.zarf.rollout_decide:
    dest: "{{ _zarf_rollout.json_file | dirname }}"
    hosts: "{{ _zarf_rollout.orders | list }}"
    state: "{{ _zarf_rollout.state }}"
    registers: {deploy: _zarf_deployed, soak: _zarf_soaked, gate: _zarf_gated}
  run_once: true
  register: _zarf_rollout

- name: End if no wave is to start
  ansible.builtin.meta: end_play
  when: _zarf_rollout.wave == 0
