# Makes the run's $folder, whose life tells a watcher that the run goes on, and has the module keep $status.

for file in "${folder%-*}"-*/pid; do
  if [ -O "${file%/pid}" ] && read -r owner <"$file" && ! kill -0 "$owner"; then
    rm -rf -- "${file%/pid}"
  fi 2>/dev/null
done
if mkdir -m 700 "$folder" 2>/dev/null && echo $$ 2>/dev/null >"$folder/pid"; then
  [ "$status" != "$folder/status.json" ] || export ZARF_STATUS_FILE="$status"
fi
