#!/usr/bin/env bash
# suite.sh LOG PACKAGE [TEST...]: runs a package's tests, except those named. A name may be Test/subtest.
# It prints each test's verdict and time, and the output of those that fail. LOG gets everything.
set -euo pipefail
log=$1 package=$2
shift 2

skip='^$'
for name; do
  skip+="|^${name//\//\$/^}\$"
done
if (($#)); then
  echo "$package: leaving the tests in e2e/full-only.txt to make test-full"
fi

mkdir -p "$(dirname "$log")"
go test -vet=off -count=1 -timeout=90m -v -skip="$skip" "$package" 2>&1 | tee "$log" | awk '
  /^=== /         { test = $3; next }
  /^ *--- FAIL: / { printf "%s\n%s", $0, output[$3]; fflush(); next }
  /^ +--- PASS: / { next }
  /^    /         { output[test] = output[test] $0 "\n"; next }
                  { print; fflush() }'
