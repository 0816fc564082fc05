---
# A result is a log, not part of the stack, so saving it is no change.
- name: Save the results
  delegate_to: "{{ _zarf_step.host }}"
  vars:
    _zarf_logged: "{{ _zarf_ran | map(attribute='_zarf_step') | selectattr('log') | list }}"
  block:
    # A mode would also change a folder that exists, such as /var/log. The files are private.
    - name: Make the folder for results  # noqa: risky-file-permissions
      ansible.builtin.file:
        path: "{{ zarf_result_dir }}"
        state: directory
      loop: "{{ _zarf_logged | unique(attribute='host') | list }}"
      loop_control:
        loop_var: _zarf_step
        label: "{{ zarf_result_dir }}"
      when: zarf_result_dir | length > 0
      changed_when: false
      diff: false

    - name: Write each result
      ansible.builtin.copy:
        dest: "{{ _zarf_step.log }}"
        content: "{{ _zarf_steps.results[_zarf_step.number] | to_nice_json }}\n"
        mode: "0600"
      loop: "{{ _zarf_logged }}"
      loop_control:
        loop_var: _zarf_step
        label: "{{ _zarf_step.log }}"
      changed_when: false
      diff: false
