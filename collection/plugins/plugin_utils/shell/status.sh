# Makes the run's $status_folder, whose life tells a watcher that the run goes on, and has the module keep $status.
# shellcheck shell=sh disable=SC2154,SC3067

for file in "${status_folder%-*}"-*/pid; do
  if [ -O "${file%/pid}" ] && read -r owner place <"$file" && [ "$place" = "$here" ] && ! kill -0 "$owner"; then
    rm -rf -- "${file%/pid}"
  fi 2>/dev/null
done
if mkdir -m 700 "$status_folder" 2>/dev/null && echo "$$ $here" 2>/dev/null >"$status_folder/pid"; then
  [ "$status" != "$status_folder/status.json" ] || export ZARF_STATUS_FILE="$status"
fi
