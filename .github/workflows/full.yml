---
name: full

on:
  schedule:
    - cron: "43 2 * * 1"
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      # Only a native node reaches this machine's loopback, which two of the tests need.
      - name: Run every test, and the long soak
        run: .github/in-debian.sh 'E2E_PROVIDER=native make test-full'
