# Keeps the arguments in a folder of the module's own user, who can then remove them as the module starts.
# shellcheck shell=sh disable=SC2154

case $program in /*) ;; *) program=$PWD/$program ;; esac
take_arguments
umask 077
folder=$(mktemp -d "${TMPDIR:-/tmp}/zarf-ansible-async-XXXXXXXX") || exit
cat >"$folder/arguments.json" || {
  rm -rf -- "$folder"
  exit 1
}
report held "$(printf "%s\t%s\t%s" "$folder" "$program" "${mark%.*.use}")"
