---
# It is postDeploy once a joining server answers, or nothing is left to wait for, or preDeploy left its mark in context.
- name: Find out whether the new servers are up yet
  ansible.builtin.set_fact:
    stack_stage: >-
      {{ 'postDeploy' if stack_hosts.joining | intersect(stack_answering)
         or not (stack_hosts.joining or stack_answering)
         or stack_settings.earlier_stage == 'preDeploy' else 'preDeploy' }}

- name: Work on the nodes
  delegate_to: "{{ stack_delegate }}"
  become: "{{ stack_on_server }}"
  module_defaults:
    airgap.zarf.zarf_kubectl:
      kubeconfig: "{{ stack_kubeconfig }}"
  vars:
    stack_nodes: "{{ stack_listing.zarf.data['items'] | metalsoft_nodes(stack_hosts, hostvars) }}"
    stack_admitting: "{{ stack_stage == 'postDeploy' and stack_hosts.joining | length > 0 }}"
  block:
    - name: List the nodes
      airgap.zarf.zarf_kubectl:
        args: [get, nodes, --output=json]
      register: stack_listing

    # The pods of a dead node never finish terminating, so they are not waited for.
    - name: Drain the leaving nodes
      airgap.zarf.zarf_kubectl:
        args: >-
          {{ ['drain', '--ignore-daemonsets', '--delete-emptydir-data', '--force',
              '--timeout=' ~ stack_settings.drain_timeout ~ 's',
              '--skip-wait-for-delete-timeout=' ~ (0 if item.ready else 1)] + item.names }}
      loop:
        - {ready: true, names: "{{ stack_nodes.leaving | difference(stack_nodes.not_ready) | sort }}"}
        - {ready: false, names: "{{ stack_nodes.leaving | intersect(stack_nodes.not_ready) | sort }}"}
      when: item.names | length > 0

    - name: Delete the leaving nodes
      airgap.zarf.zarf_kubectl:
        args: "{{ ['delete', 'node', '--ignore-not-found'] + stack_nodes.leaving }}"
      when: stack_nodes.leaving | length > 0

    - name: Admit the joining nodes
      when: stack_admitting
      block:
        - name: Wait for them to be Ready
          airgap.zarf.zarf_kubectl:
            args: [get, nodes, --output=json]
          register: stack_listing
          until: stack_listing is not failed and stack_listing.zarf.data is mapping and not stack_nodes.awaited
          retries: "{{ (stack_settings.ready_timeout / 5) | round(0, 'ceil') | int }}"
          delay: 5
      rescue:
        - name: Name the servers that did not join
          airgap.zarf.stop:
            msg: >-
              {{ stack_listing.msg if stack_listing.zarf.data | default(none) is not mapping else
                 'No Ready node for ' ~ stack_nodes.awaited | join(', ') ~ ' after ' ~ stack_settings.ready_timeout
                 ~ ' seconds. An earlier task must join each server, under its inventory name, host name or address.' }}

    - name: Label the joining nodes
      airgap.zarf.zarf_kubectl:
        args: >-
          {{ ['label', 'node', '--overwrite'] + item.value
             + ['zarf.metalsoft/instance-array=' ~ item.key] + stack_settings.node_labels }}
      loop: "{{ stack_nodes.joining | dict2items if stack_admitting else [] }}"

- name: Converge the stack
  ansible.builtin.import_tasks: converge.yml
  when: stack_stage == 'postDeploy'
