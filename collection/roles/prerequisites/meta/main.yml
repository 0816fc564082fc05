---
galaxy_info:
  author: The zarf-ansible authors
  description: Check a zarf package's prerequisites against a cluster
  license: Apache-2.0
  standalone: false
allow_duplicates: true
