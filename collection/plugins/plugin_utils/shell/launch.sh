# Becomes $program, with the arguments that hold.sh left in $folder. The task's environment may have changed PATH.
# shellcheck shell=sh disable=SC2154

exec <"$folder/arguments.json"
command -p rm -rf -- "$folder"
[ -z "$mark" ] || true 2>/dev/null >"$mark.$$.use"
[ -x . ] || cd "$HOME" 2>/dev/null || cd / || exit
exec "$program"
