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
      # The pinned tools are Debian 12's, so the tests run in that system and drive the runner's Docker engine.
      # The engine mounts the cluster's folders by path, so they have the same paths inside and outside.
      # The two tests that are left out need a node that reaches this machine's loopback, as only a native one does.
      - name: Run the cluster tests on k3d
        run: |
          mkdir -p /tmp/e2e
          docker run --rm --privileged --network=host --workdir="$PWD" \
            --volume="$PWD:$PWD" --volume=/tmp/e2e:/tmp/e2e --volume=/var/run/docker.sock:/var/run/docker.sock \
            --volume="$(go env GOROOT):/usr/local/go:ro" \
            --volume="$(go env GOMODCACHE):/root/go/pkg/mod" --volume="$(go env GOCACHE):/root/.cache/go-build" \
            --volume="$(command -v micromamba):/usr/local/bin/micromamba:ro" \
            --env=TMPDIR=/tmp/e2e --env=E2E_PROVIDER=k3d debian:12 bash -euc '
              apt-get update
              apt-get install --yes --no-install-recommends ca-certificates docker.io git iproute2 make openssh-client python3
              git config --global --add safe.directory "*"
              PATH=/usr/local/go/bin:$PATH make test-e2e \
                ARGS="-skip=TestInitWithExternalServices\|TestDriftIsNotWhatOthersAdd"'
