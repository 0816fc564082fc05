---
galaxy_info:
  author: The zarf-ansible authors
  description: Converge a list of zarf packages, in order
  license: Apache-2.0
  standalone: false
allow_duplicates: true
