---
# What the collection takes from the root of its repository. Each keeps its path, so that the links between them hold.
# Packing reads this list, and so does the playbook install_binaries, for a collection that came from git.
zarf_manual:
  - docs/README.md
  - docs/guides
  - docs/reference
  - examples
  - execution-environment/execution-environment.yml
  - schema
