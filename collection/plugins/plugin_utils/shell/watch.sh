# Waits for $status to hold step number $step, so that a long step costs few commands, and reports it.
# shellcheck shell=sh disable=SC2154

tries=240
while [ -d "$status_folder" ] && [ "$tries" -gt 0 ] && ! grep -qs "\"seq\":${step}[,}]" "$status"; do
  tries=$((tries - 1))
  sleep 0.2 2>/dev/null || sleep 1
done
last=
[ ! -f "$status" ] || read -r last <"$status"
printf "\nzarf-ansible:status %s\n" "$last"
