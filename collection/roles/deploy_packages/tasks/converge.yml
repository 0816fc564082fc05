---
- name: Converge the packages, and keep their results
  block:
    # This only saves time. If it fails, every package gets its own check, which names the fault.
    - name: Find the packages that declare no prerequisites
      airgap.zarf.zarf_stack_plan:
        parameters:
          packages: "{{ _zarf_files }}"
          describe_only: true
          verify: never
          wrapper_binary: "{{ zarf_info_wrapper | default(omit, true) }}"
      vars:
        _zarf_files: >-
          {{ zarf_packages_to_deploy | map(attribute='path', default='') | select('string') | select('match', '/')
             | unique | list }}
      delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
      when: zarf_check_prerequisites | bool and _zarf_files | length > 1
      register: _zarf_survey
      failed_when: false

    - name: Evaluate the role's variables once for all steps
      ansible.builtin.set_fact:
        _zarf_evaluated: "{{ _zarf_settings | combine({'need_nothing': _zarf_plain, 'result_prefix': _zarf_prefix}) }}"
      vars:
        _zarf_prefix: "{{ inventory_hostname ~ '-' if ansible_play_hosts_all | length > 1 and not _zarf_for_all else '' }}"
        _zarf_plain: >-
          {{ _zarf_survey.candidates | default([]) | rejectattr('prerequisites') | map(attribute='path') | list }}
      no_log: true

    # One loop runs every step, since a task for each would cost more than a converged package does.
    # Ansible prints what it loops over, so a step holds only its item's index, and none of its parameters.
    - name: Converge the packages  # noqa: fqcn[action] args[module]
      action: "{{ _zarf_action }}"
      vars:
        # Ansible also evaluates the action once before the loop, hence the default.
        _zarf_action: "airgap.zarf.{{ _zarf_step.module | default('zarf_package_deploy') }}"
      args:
        parameters: "{{ zarf_packages_to_deploy | airgap.zarf.deploy_steps(_zarf_evaluated, _zarf_step) }}"
      delegate_to: "{{ _zarf_step.host }}"
      loop: "{{ zarf_packages_to_deploy | airgap.zarf.deploy_steps(_zarf_evaluated) }}"
      loop_control:
        loop_var: _zarf_step
        label: "{{ _zarf_step.label }}"
      register: _zarf_steps
      # A loop goes on after a failure. Within it, the register holds the latest result, which must be
      # a success of the step just before.
      when: >-
        _zarf_step.number == 0
        or (_zarf_steps._zarf_step.number | default(-1) == _zarf_step.number - 1
            and _zarf_steps.skip_reason is undefined
            and _zarf_steps is not failed and _zarf_steps is not unreachable)

  always:
    - name: Save the results
      ansible.builtin.include_tasks: save_results.yml
      when: _zarf_ran | selectattr('_zarf_step.log') | list | length > 0
