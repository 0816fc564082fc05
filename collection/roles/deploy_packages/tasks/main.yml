---
- name: Share the work among the hosts
  ansible.builtin.import_tasks: ../../../playbooks/tasks/share_work.yml
  vars:
    _zarf_work:
      - "{{ zarf_packages_to_deploy }}"
      - "{{ _zarf_settings }}"

- name: Converge the packages, and keep their results  # noqa: run-once[task]
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  block:
    # This only saves time. If it fails, every package gets its own check, which names the fault.
    - name: Find the packages that declare no prerequisites
      airgap.zarf.zarf_stack_plan:
        parameters: {packages: "{{ _zarf_files }}", describe_only: true, verify: never}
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
        _zarf_evaluated: "{{ _zarf_settings | combine({'need_nothing': _zarf_plain}) }}"
      vars:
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

# Only check mode gets here with something unmet: there, an earlier package that has yet to deploy may supply it.
- name: Fail on what no earlier package will supply
  ansible.builtin.fail:
    msg: "{{ (_zarf_decisive | first).msg }}"
  when:
    - zarf_prerequisites_enforce | bool
    - _zarf_decisive | length > 0
    - (_zarf_decisive | first) is not changed
  vars:
    _zarf_decisive: >-
      {{ (_zarf_ran | select('changed') | list
          + _zarf_ran | selectattr('unmet', 'defined') | selectattr('unmet') | list)
         | sort(attribute='_zarf_step.number') }}

# Packages of files and actions deploy with no cluster to list them.
- name: List the deployed packages  # noqa: run-once[task]
  airgap.zarf.zarf_package_info:
    parameters:  # An omit among the arguments themselves would also drop a module default.
      kubeconfig: "{{ zarf_kubeconfig | default(omit, true) }}"
      context: "{{ zarf_context | default(omit, true) }}"
  delegate_to: "{{ zarf_delegate_to | default('localhost', true) }}"
  run_once: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) }}"
  register: _zarf_listed
  failed_when: false

- name: Say why zarf_packages is empty
  ansible.builtin.debug:
    msg: "{{ _zarf_listed.msg }}"
  when: _zarf_listed.packages | default([]) | length == 0

- name: Set the stack's facts
  ansible.builtin.set_fact:
    zarf_deploy_packages_changed: "{{ _zarf_steps is changed }}"
    zarf_deploy_packages_results: "{{ _zarf_ran | selectattr('zarf', 'defined') | list }}"
    zarf_packages: "{{ _zarf_listed.packages | default([]) }}"
    _zarf_evaluated: {}
