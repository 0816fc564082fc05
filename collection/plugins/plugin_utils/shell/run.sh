# Runs $program through launch, and reports what $status holds at its end.
# shellcheck shell=sh disable=SC2154

# The program gets these signals too. Waiting for it to stop leaves nothing behind.
# With the connection gone, the last report must not end this script before it has tidied up.
trap : HUP INT TERM PIPE
take_arguments
launch
code=$?
[ "$code" -ne 126 ] || report denied "$program"
last=
[ ! -f "$status" ] || read -r last <"$status"
printf "\nzarf-ansible:finished %s\n" "$last"
exit "$code"
