---
name: release

on:
  push:
    tags: ["modules/*/v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/full.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.work
          cache: false
      - name: Check the go.mod files and the release tool
        run: |
          go run ./tools/cmd/release check
          make test-crossbuild
      - name: Test and build the module
        run: go run ./tools/cmd/release build "$GITHUB_REF_NAME"
      - name: Check that the build is reproducible
        run: go run ./tools/cmd/release reproduce "$GITHUB_REF_NAME" linux-amd64
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release
          if-no-files-found: error

  # Only this job can write, and it runs none of the repository's code.
  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cd "$(cut -d/ -f2 <<<"$GITHUB_REF_NAME")"
          sha256sum --check SHA256SUMS
          flags=(--verify-tag --latest=false --title "$GITHUB_REF_NAME" --notes-file NOTES.md)
          if [[ ${GITHUB_REF_NAME##*/} == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" zarf_* SHA256SUMS
