# Becomes $program, with the arguments that hold.sh left in $folder. The task's environment may have changed PATH.

exec <"$folder/arguments.json"
command -p rm -rf -- "$folder"
case $program in */zarf-ansible-[0-9]*/*) true 2>/dev/null >"$program.$$.use" ;; esac
exec "$program"
