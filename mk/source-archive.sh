#!/usr/bin/env bash
# source-archive.sh ARCHIVE: packs the files that git tracks, with the Go dependencies vendored.
set -euo pipefail

archive=$(realpath --canonicalize-missing "$1")
name=$(basename "$archive" .tar.gz)
work=$(mktemp -d)
trap 'rm -rf "$work" "$archive.part"' EXIT

mkdir -p "$work/$name" "$(dirname "$archive")"
git ls-files -z | tar --create --null --files-from=- | tar --extract --directory="$work/$name"
go work vendor -o "$work/$name/vendor"
tar --create --use-compress-program='gzip -3' --file="$archive.part" --directory="$work" \
  --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$(git log -1 --format=%ct)" "$name"
mv "$archive.part" "$archive"
echo "$1"
