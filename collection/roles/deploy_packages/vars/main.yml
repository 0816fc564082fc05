---
# The filter default would also hide a variable that is set, but misspells another.
_zarf_set: "{{ query('ansible.builtin.varnames', '^zarf_') }}"
_zarf_list: "{{ zarf_packages_to_deploy if 'zarf_packages_to_deploy' in _zarf_set else false }}"

# A play that lists or plans its own packages means those, and not the stack that the inventory gives the host.
_zarf_play_has_list: >-
  {{ 'zarf_plan_candidates' in _zarf_set
     or ('zarf_packages_to_deploy' in _zarf_set and 'zarf_packages_to_deploy' not in hostvars[inventory_hostname])
     or (zarf_stack_folder | default('', true) != '' and 'zarf_stack_folder' not in hostvars[inventory_hostname]) }}
_zarf_given: >-
  {{ {} if 'zarf_stack' not in _zarf_set or not zarf_stack
        or (_zarf_play_has_list and 'zarf_stack' in hostvars[inventory_hostname]
            and zarf_stack.keys() | select('in', ['packages', 'folder', 'bundle']) | list | length > 0)
     else zarf_stack }}

# Which variable holds the host's stack, for a converge and an audit alike. It is empty if none does.
_zarf_source: >-
  {{ 'given' if _zarf_given.get('packages') is not none or _zarf_given.get('folder') or _zarf_given.get('bundle')
     else 'role' if _zarf_play_has_list or _zarf_list or zarf_stack_folder
     else 'bundle' if 'zarf_bundle' in _zarf_set and zarf_bundle
     else 'folder' if 'zarf_plan_directory' in _zarf_set and zarf_plan_directory
     else 'role' if _zarf_list == []
     else '' }}
_zarf_sources:
  "": {}
  given: {folder: ""}
  role: {}
  bundle: {bundle: "{{ zarf_bundle | default('') }}"}
  folder:
    folder: "{{ zarf_plan_directory | default('') }}"
    patterns: "{{ zarf_plan_patterns | default('', true) }}"
    preferred: "{{ zarf_plan_preferred | default('', true) }}"

# The host's stack, as the action call_stack takes it.
_zarf_items: "{{ (_zarf_list if _zarf_source == 'role' else _zarf_given.get('packages')) or [] }}"
_zarf_overrides: "{{ _zarf_given.overrides | default(zarf_package_overrides) }}"
_zarf_settings: >-
  {{ _zarf_variables | combine(_zarf_sources[_zarf_source], _zarf_given) | dict2items
     | rejectattr('key', 'in', ['packages', 'overrides']) | items2dict }}

# The role's variables as parameters of zarf_stack. An empty one is left out.
_zarf_variables:
  name: "{{ zarf_stack_name }}"
  folder: "{{ zarf_stack_folder }}"
  patterns: "{{ zarf_stack_patterns or '' }}"
  preferred: "{{ zarf_stack_preferred or '' }}"
  parallel: "{{ zarf_stack_parallel }}"
  only: "{{ zarf_stack_only if 'zarf_stack_only' in _zarf_set else '' }}"
  skip: "{{ zarf_stack_skip or '' }}"
  prune: "{{ zarf_stack_prune }}"
  label: "{{ zarf_stack_label }}"
  rollback_on_failure: "{{ zarf_rollback_on_failure }}"
  plan_digest: "{{ zarf_stack_plan_digest | default(omit) }}"
  plan_file: "{{ zarf_stack_plan_file }}"
  wrapper_binary: "{{ zarf_stack_wrapper }}"
  result_dir: "{{ zarf_result_dir }}"
  kubeconfig: "{{ zarf_kubeconfig }}"
  context: "{{ zarf_context }}"
  public_key: "{{ zarf_public_key }}"
  verify: "{{ zarf_verify }}"
  timeout: "{{ zarf_timeout }}"
  log_file: "{{ zarf_log_file }}"
  log_level: "{{ zarf_log_level }}"
  take_ownership: "{{ zarf_take_ownership }}"
  force_conflicts: "{{ zarf_force_conflicts }}"
  keep_data: "{{ zarf_keep_data }}"
  registry_mode: "{{ zarf_registry_mode }}"
  injector_image: "{{ zarf_injector_image }}"
  connected: "{{ zarf_connected }}"
  check_prerequisites: "{{ zarf_check_prerequisites }}"
  check_packages: "{{ zarf_check_packages }}"
  enforce_prerequisites: "{{ zarf_prerequisites_enforce }}"
  prerequisites_wait: "{{ zarf_prerequisites_wait }}"
  engine_namespaces: "{{ zarf_engine_namespaces or '' }}"

_zarf_wrappers: ["{{ zarf_deploy_wrapper }}", "{{ zarf_init_wrapper }}"]
_zarf_delegate: "{{ zarf_delegate_to | default('localhost', true) }}"
_zarf_for_all: "{{ _zarf_shared.ansible_facts._zarf_once | default(false) | bool }}"

# What every step of the rollout playbook takes. As in converge_fleet, a host is by default its own delegate.
_zarf_site_call: >-
  {{ _zarf_items | airgap.zarf.stack_calls(_zarf_overrides,
       hostvars[inventory_hostname].zarf_delegate_to | default(inventory_hostname) or 'localhost') | first }}
_zarf_known: "{{ _zarf_set | select('match', 'zarf_rollout_(waves|soak|max_failures|gate|rollback|plan)$') | list }}"
_zarf_site:
  source: "{{ _zarf_source }}"
  packages: "{{ _zarf_items }}"
  overrides: "{{ _zarf_overrides }}"
  settings: "{{ _zarf_settings | combine({'result_prefix': inventory_hostname ~ '-'}) }}"
  wrappers: "{{ _zarf_wrappers }}"
  call: "{{ _zarf_site_call }}"
  names: "{{ _zarf_set | select('match', 'zarf_rollout_') | list }}"
  variables: "{{ dict(_zarf_known | zip(query('ansible.builtin.vars', *_zarf_known))) }}"
_zarf_order: "{{ _zarf_rollout.orders[inventory_hostname] }}"
