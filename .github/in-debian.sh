#!/usr/bin/env bash
# in-debian.sh SCRIPT: runs a script in Debian 12, whose packages the pinned tools are, on the runner's Docker engine.
set -euo pipefail

# The engine mounts a k3d cluster's folders by path, so they have the same paths inside and outside.
mkdir -p /tmp/e2e
exec docker run --rm --privileged --network=host --workdir="$PWD" \
  --volume="$PWD:$PWD" --volume=/tmp/e2e:/tmp/e2e --volume=/var/run/docker.sock:/var/run/docker.sock \
  --volume="$(go env GOROOT):/usr/local/go:ro" \
  --volume="$(go env GOMODCACHE):/root/go/pkg/mod" --volume="$(go env GOCACHE):/root/.cache/go-build" \
  --volume="$(command -v micromamba):/usr/local/bin/micromamba:ro" \
  --env=TMPDIR=/tmp/e2e --env=E2E_PROVIDER=k3d debian:12 bash -euc "
    apt-get update
    apt-get install --yes --no-install-recommends ca-certificates docker.io gcc git iproute2 libc6-dev make openssh-client python3
    git config --global --add safe.directory '*'
    PATH=/usr/local/go/bin:\$PATH
    $1"
