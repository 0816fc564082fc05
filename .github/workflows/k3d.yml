---
name: k3d

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  e2e:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      # The two tests that are left out need a node that reaches this machine's loopback, as only a native one does.
      - name: Run the cluster tests on k3d
        run: .github/in-debian.sh 'make test-e2e ARGS="-skip=TestInitWithExternalServices\|TestDriftIsNotWhatOthersAdd\|TestInitRepairsWhatItFinds"'
