# Starts every script that delivers arguments. Takes $arguments: their file, or empty when they are on stdin.
# The parts have no single quotes: each layer of shell, sudo and ssh would multiply them in logs.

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
# ssh's own configuration can force a terminal, which never ends its input.
[ -n "$arguments" ] || [ ! -t 0 ] || report terminal
