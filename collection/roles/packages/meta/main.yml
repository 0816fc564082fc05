---
galaxy_info:
  author: The zarf-ansible authors
  description: List the deployed zarf packages
  license: Apache-2.0
  standalone: false
allow_duplicates: true
