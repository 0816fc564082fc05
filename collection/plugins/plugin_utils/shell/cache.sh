# Sets $cache and $program. Takes $base (may be empty), and the program's $name, $sum and $size.
# shellcheck shell=sh disable=SC2046,SC2154,SC3067

user=$(id -u)
if [ -z "$base" ]; then
  base=/var/tmp
  if [ -O "$HOME" ] && [ -w "$HOME" ] && { [ ! -e "$HOME/.cache" ] || [ -O "$HOME/.cache" ]; }; then
    base=$HOME/.cache
  fi
fi
case $base in /*) ;; *) base=$PWD/$base ;; esac
cache=$base/zarf-ansible-$user
[ -d "$cache" ] || (umask 022 && mkdir -p "$base" && umask 077 && mkdir -p "$cache") || report unwritable "$cache"

# Whoever can rename the cache, or write in it, could have a program of theirs run as this user.
set -f
set -- $(ls -ldnL "$base")
case $3:$1 in "$user":d???????-* | 0:d???????-* | 0:d????????[tT]* | "$user":d????????[tT]*) ;; *) report unsafe "$base" ;; esac
set -- $(ls -ldn "$cache")
case $3:$1 in "$user":d????-??-*) ;; *) report unsafe "$cache" ;; esac
set +f

program=$cache/$name-$sum
is_whole() { [ -f "$1" ] && [ -x "$1" ] && [ $(wc -c <"$1") -eq "$size" ]; }
# The mark keeps this version from being pruned while it runs, since it starts copies of itself by its path.
mark=$program.$here.$$.use
true 2>/dev/null >"$mark"
