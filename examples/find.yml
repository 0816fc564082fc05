---
- name: Search one cluster
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Look for an old log4j
      airgap.zarf.zarf_image_info:
        sboms: [/srv/zarf]
        find:
          - pkg:maven/org.apache.logging.log4j/log4j-core < 2.17
      register: search

    - name: Show the answer
      ansible.builtin.debug:
        msg:
          found: "{{ search.found }}"
          unknown: "{{ search.unknown }}"
