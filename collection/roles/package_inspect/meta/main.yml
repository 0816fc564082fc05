---
galaxy_info:
  author: The zarf-ansible authors
  description: Read a zarf package's definition
  license: Apache-2.0
  standalone: false
allow_duplicates: true
