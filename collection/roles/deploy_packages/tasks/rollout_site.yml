---
# Part of the rollout playbook: what a site does in its wave. A step that fails also rolls the site back.
- name: Deploy the release  # noqa: ignore-errors
  airgap.zarf.rollout_step:
    step: deploy
    site: "{{ _zarf_site }}"
    order: "{{ _zarf_order }}"
  delegate_to: "{{ _zarf_site_call.host }}"
  register: _zarf_deployed
  ignore_errors: true

# The whole wave shares one soak, however few forks there are.
- name: Note when the soak starts  # noqa: run-once[task]
  ansible.builtin.set_fact:
    _zarf_soak_start: "{{ now().timestamp() }}"
    # A playbook that imports the rollout twice would leave the first one's answers here.
    _zarf_soaked: {}
    _zarf_gate_failure: {}
    _zarf_gated: {}
  run_once: true

- name: Soak the site  # noqa: ignore-errors
  airgap.zarf.rollout_step:
    step: soak
    site: "{{ _zarf_site }}"
    order: "{{ _zarf_order }}"
    baseline: "{{ _zarf_deployed.zarf.baseline }}"
    elapsed: "{{ [0, now().timestamp() - _zarf_soak_start | float] | max | int }}"
  delegate_to: "{{ _zarf_site_call.host }}"
  when: _zarf_order.soaks and _zarf_deployed is not failed
  register: _zarf_soaked
  ignore_errors: true

- name: Pass the gate
  when: _zarf_order.gate != '' and _zarf_deployed is not failed and _zarf_soaked is not failed
  block:
    - name: Run the gate
      ansible.builtin.include_tasks:
        file: "{{ _zarf_order.gate }}"
        apply:
          delegate_to: "{{ _zarf_site_call.host }}"
          module_defaults:
            group/airgap.zarf.zarf:
              kubeconfig: "{{ _zarf_settings.kubeconfig }}"
              context: "{{ _zarf_settings.context }}"
  rescue:
    - name: Note why the gate failed
      ansible.builtin.debug:
        msg: >-
          {{ ansible_failed_task.name | default('', true) or ansible_failed_task.action | default('the gate') }}:
          {{ 'it failed, and has no_log' if ansible_failed_task.no_log | default(false)
             else ansible_failed_result.msg | default('it failed') }}
      register: _zarf_gate_failure

- name: Act on the gate's verdict  # noqa: ignore-errors
  airgap.zarf.rollout_step:
    step: gate
    site: "{{ _zarf_site }}"
    order: "{{ _zarf_order }}"
    failure: "{{ _zarf_gate_failure.msg | default('it failed') if _zarf_gate_failure else '' }}"
  delegate_to: "{{ _zarf_site_call.host }}"
  when: _zarf_order.gate != '' and _zarf_deployed is not failed and _zarf_soaked is not failed
  register: _zarf_gated
  ignore_errors: true
