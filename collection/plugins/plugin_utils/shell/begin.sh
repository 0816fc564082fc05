# Starts every script that delivers arguments. Takes $arguments: their file, or empty when they are on stdin.
# shellcheck shell=sh disable=SC2034,SC2046

# Ends the script with an event for the plugin. Unread input would make ssh fail.
report() {
  [ -n "$arguments" ] || [ -t 0 ] || cat >/dev/null
  printf "\nzarf-ansible:%s\n" "$*"
  exit 0
}
take_arguments() {
  [ -n "$arguments" ] || return 0
  exec <"$arguments"
  rm -f -- "$arguments" 2>/dev/null
}
mark="" part="" status_folder=""
tidy() { [ -z "$mark$part$status_folder" ] || rm -rf -- "$mark" "$part" "$status_folder"; }
trap tidy EXIT
# A process ID means something only on one machine and in one PID namespace, and folders can be shared beyond those.
set -- $(ls -Ldi /proc/self/ns/pid 2>/dev/null)
here=$(uname -n)-$1
# become can leave the user in a home that is closed to them.
[ -x . ] || cd "$HOME" 2>/dev/null || cd / || exit
# ssh's own configuration can force a terminal, which never ends its input.
[ -n "$arguments" ] || [ ! -t 0 ] || report terminal
