---
# On a loop, Ansible takes any template in run_once for true, and would give every host one cluster's results.
- name: Converge for all the hosts  # noqa: run-once[task]
  ansible.builtin.import_tasks: converge.yml
  run_once: true
