# Makes $upload the cache's $program, by a rename, so that tasks that race see all of it or none.
# shellcheck shell=sh disable=SC2015,SC2154

if ! is_whole "$program"; then
  part=$program.$here.$$.part
  cat -- "$upload" >"$part" && chmod 700 "$part" || report unwritable "$cache"
  found=$(sha256sum <"$part" 2>/dev/null || shasum -a 256 <"$part" 2>/dev/null || openssl dgst -sha256 -r <"$part")
  [ "${found%% *}" = "$sum" ] || report damaged "$cache"
  mv -f "$part" "$program" || report unwritable "$cache"
fi

# Prunes what dead runs left (those of other machines after a week), and then the other versions that nothing is running.
for file in "$cache"/*."$here".*.use "$cache"/*."$here".*.part; do
  owner=${file%.*}
  kill -0 "${owner##*.}" 2>/dev/null || rm -f -- "$file"
done
find "$cache" -type f -name "zarf_*.*" -mtime +7 -exec rm -f {} + 2>/dev/null
for file in "$cache/$name"-*; do
  case $file in "$program" | *.use | *.part) continue ;; esac
  set -- "$file".*.use
  [ -e "$1" ] || rm -f -- "$file"
done
