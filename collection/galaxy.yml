---
namespace: airgap
name: zarf
version: 1.0.0
readme: README.md
authors:
  - The zarf-ansible authors
description: Converge air-gapped Kubernetes clusters with zarf, with true check mode, diff and changed.
license:
  - Apache-2.0
tags:
  - airgap
  - infrastructure
  - kubernetes
  - zarf
dependencies: {}
repository: https://github.com/zarf-ansible/zarf-ansible
documentation: https://github.com/zarf-ansible/zarf-ansible/tree/main/docs
issues: https://github.com/zarf-ansible/zarf-ansible/issues
build_ignore:
  - extensions
  - .ansible
  - .mypy_cache
  - .ruff_cache
