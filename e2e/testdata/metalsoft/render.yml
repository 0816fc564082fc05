---
- hosts: localhost
  gather_facts: false
  vars:
    extravars:
      extensionInstanceVariables:
        package_source: oci://registry.example/stack/
        packages: " init:v0.84.0, shop:1.4.0,\r\n/srv/local.tar.zst,"
        package_variables: "version: 1.30\ndomain: input.example"
        kubeconfig: "{{ 'kind: Config' | b64encode }}"
        node_groups: ""
        remove_on_delete: false
        parallel: "4"
        theirs: earlier
      configVars: {node_groups: "control, workers", keep_outputs: [theirs], packages: ignored, oci_username: reader}
      extensionInstanceRecordSet: {baseDomain: site.example}
      context: {kubeconfig: inherited, token: passed}
    settings: "{{ extravars | metalsoft_settings }}"
    made: "{{ settings | metalsoft_stack('present') }}"
    listed: [{path: /a, state: present, set_variables: {domain: own.example, b: 1}}]
    removal: "{{ settings | combine({'packages': listed}) | metalsoft_stack('absent') }}"
    servers: >-
      {{ {'control': ['a'], 'workers': ['b', 'c', 'd'], 'workers_scale_in': ['x.site', 'y', 'z'], 'workers_scale_out': ['c', 'd']}
         | metalsoft_hosts(settings.node_groups) }}
    # c has the address that z had, and y is known only by what it answered.
    variables:
      {a: {}, b: {}, c: {ansible_host: 10.0.0.9}, d: {}, x.site: {}, y: {stack_probe: {rc: 0, stdout: "Yankee\r\n"}}, z: {ansible_host: 10.0.0.9}}
    ready: [{type: Ready, status: "True"}]
    cluster:
      - {metadata: {name: x}}
      - {metadata: {name: x.elsewhere}}
      - {metadata: {name: yankee}, status: {conditions: "{{ ready }}"}}
      - {metadata: {name: new}, status: {conditions: "{{ ready }}", addresses: [{address: 10.0.0.9}]}}
      - {metadata: {name: d}, status: {conditions: [{type: Ready, status: "False"}], addresses: [{address: 10.0.0.10}]}}
  tasks:
    - ansible.builtin.assert:
        that:
          - settings.node_groups == ['control', 'workers'] and settings.remove_on_delete is false
          - "settings.kubeconfig == {'kind': 'Config'} and settings.work_on == 'runner'"
          - "settings.carried == {'theirs': 'earlier', 'token': 'passed', 'cluster_kubeconfig': 'inherited'}"
          - >-
            made.packages | map(attribute='path') | list
            == ['oci://registry.example/stack/init:v0.84.0', 'oci://registry.example/stack/shop:1.4.0', '/srv/local.tar.zst']
          - "made.set_variables == {'VERSION': '1.30', 'DOMAIN': 'site.example'} and made.oci_username == 'reader'"
          - made.parallel == 4 and made.prerequisites_wait == 900
          - "removal.state == 'absent' and removal.packages == [{'path': '/a', 'set_variables': {'DOMAIN': 'site.example', 'B': 1} }]"
          - servers.staying == ['a', 'b']
          - >-
            cluster | metalsoft_nodes(servers, variables)
            == {'leaving': ['x', 'yankee'], 'not_ready': ['x'], 'joining': {'workers': ['new']}, 'awaited': ['d']}

    - name: A list is read alike, however it was saved
      ansible.builtin.assert:
        that: >-
          ({'extensionInstanceVariables': {'packages': item}} | metalsoft_settings).packages
          == [{'path': 'a', 'namespace': none, 'set_values': {'on': false, 'replicas': 3, 'tag': '1.30', 'country': 'no'} }, 'b']
      loop:
        - !unsafe "[\n\t{\"path\": \"a\", \"namespace\": null,\n\t\"set_values\": {\"on\": false, \"replicas\": 3, \"tag\": 1.30, \"country\": \"no\"}}, \"b\"]"
        - !unsafe "\ufeff# The stack\r\n---\r\n- path: a\r\n  namespace:\r\n  set_values: {on: false, replicas: 3, tag: 1.30, country: no}\r\n- b # last\r\n"

    - ansible.builtin.debug:
        msg: "{{ {'extensionInstanceVariables': {'packages': 'a.tar', 'package_variables': '{hunter2'}} | metalsoft_settings }}"
      register: refused
      ignore_errors: true

    - ansible.builtin.assert:
        that: "'package_variables is not valid' in refused.msg and 'hunter2' not in refused.msg"

    - name: List the inputs
      ansible.builtin.debug:
        msg: "{{ settings | list | reject('in', ['domain', 'earlier_stage', 'reading', 'carried']) | list }}"
