---
galaxy_info:
  author: The zarf-ansible authors
  description: Order a folder of zarf packages by their prerequisites
  license: Apache-2.0
  standalone: false
allow_duplicates: true
