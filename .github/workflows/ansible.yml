---
name: ansible

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The releases that mk/tools.mk does not pin. devel gives notice of a change, and does not block a merge.
  newer-core:
    name: ansible-core ${{ matrix.core }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    continue-on-error: ${{ matrix.core == 'devel' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - core: "2.21"
            requirement: ansible-core~=2.21.0
          - core: devel
            requirement: https://github.com/ansible/ansible/archive/devel.tar.gz
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - name: Run the tests of the plugin, the filters and the roles
        env:
          REQUIREMENT: ${{ matrix.requirement }}
        run: |
          .github/in-debian.sh '
            make tools-ansible
            .tools/conda/ansible/bin/python -m venv /opt/core
            /opt/core/bin/pip install "'"$REQUIREMENT"'"
            E2E_ANSIBLE=/opt/core/bin make test-api test-e2e \
              ARGS="-run=TestCores\|TestRemote\|TestProgress\|TestRole\|TestStack\|TestInfo"'
