---
galaxy_info:
  author: The zarf-ansible authors
  description: Read zarf's state
  license: Apache-2.0
  standalone: false
allow_duplicates: true
