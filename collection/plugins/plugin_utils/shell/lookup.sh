# Goes on if $program is in the cache. Otherwise asks for it, unless the upload would be in vain.
# shellcheck shell=sh disable=SC2015,SC2154

if ! is_whole "$program"; then
  echo "#!/bin/sh" >"$mark" && chmod 700 "$mark" || report unwritable "$cache"
  "$mark" || report noexec "$cache"
  report absent "$platform"
fi
