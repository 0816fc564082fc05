#!/usr/bin/env bash
# Fetches one set of pinned tools into .tools, unless it is there already. Installs nothing on the machine.
#
#   fetch.sh conda NAME PACKAGE=VERSION...      into .tools/conda/NAME
#   fetch.sh debian NAME PACKAGE[=UPSTREAM]...  into .tools/debian/NAME, with launchers in its launch/ folder
set -euo pipefail
kind=$1 name=$2
shift 2
here=$(dirname "$(readlink -f "$0")")
mkdir -p "$here/../.tools/$kind"
tools=$(readlink -f "$here/../.tools")
dest=$tools/$kind/$name

die() {
  echo "error: $*" >&2
  exit 1
}

fetch_conda() {
  command -v micromamba >/dev/null ||
    die "micromamba is not on PATH. It fetches the pinned tools: see Prerequisites in README.md."
  micromamba create --quiet --yes --prefix "$dest" --override-channels --channel conda-forge "$@"
}

# Debian's archive drops a revision when the next one appears, so a pin names only the upstream version.
fetch_debian() {
  grep -qx VERSION_CODENAME=bookworm /etc/os-release ||
    die "the $name tools are Debian 12 packages, and this machine is not Debian 12: see Prerequisites in README.md."
  local pin version deb
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mkdir -p "$work"/{lists/partial,cache,debs}
  local apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
  # One unreachable third-party source must not matter. A package that is really missing fails below.
  "${apt[@]}" update 2>"$work/update.log" || true
  (cd "$work/debs" && "${apt[@]}" download "${@%%=*}") || die "apt could not download the $name tools. $(cat "$work/update.log")"
  for pin; do
    deb=$(echo "$work/debs/${pin%%=*}"_*.deb)
    version=$(dpkg-deb --field "$deb" Version)
    [[ $pin != *=* || ${version#*:} == "${pin#*=}"[-+~.]* ]] ||
      die "Debian now has ${pin%%=*} $version, not ${pin#*=}. Change the pin in mk/tools.mk."
    dpkg-deb --extract "$deb" "$dest"
  done
  mkdir "$dest/launch"
  [[ $(type -t "launchers_$name") != function ]] || "launchers_$name"
}

# launcher NAME COMMAND... writes a script that runs COMMAND with the unpacked libraries. COMMAND may use $root.
launcher() {
  local file=$dest/launch/$1 triplet
  shift
  triplet=$(uname -m)-linux-gnu
  cat >"$file" <<SCRIPT
#!/bin/sh
root='$dest'
export LD_LIBRARY_PATH="\$root/usr/lib/$triplet:\$root/lib/$triplet" XTABLES_LIBDIR="\$root/usr/lib/$triplet/xtables"
exec $* "\$@"
SCRIPT
  chmod +x "$file"
}

# shellcheck disable=SC2016 # $root is the launcher's variable.
launchers_node() {
  local program
  for program in ip{,6}tables{,-save,-restore}; do
    launcher "$program" '"$root/usr/sbin/xtables-nft-multi"' "$program"
  done
  launcher conntrack '"$root/usr/sbin/conntrack"'
}

# shellcheck disable=SC2016
launchers_ansible() {
  local program python='/usr/bin/env PYTHONPATH="$root/usr/lib/python3/dist-packages" /usr/bin/python3'
  for program in ansible{,-playbook,-galaxy,-doc,-config,-inventory,-vault,-runner}; do
    launcher "$program" "$python" "\"\$root/usr/bin/$program\""
  done
}

# shellcheck disable=SC2016
launchers_ssh() {
  launcher sshd '"$root/usr/sbin/sshd"'
}

exec 9>"$dest.lock"
flock 9
[[ $(cat "$dest.pins" 2>/dev/null) != "$dest $*" ]] || exit 0
echo "Fetching $kind/$name into .tools" >&2
rm -rf "$dest" "$dest.pins"
"fetch_$kind" "$@"
echo "$dest $*" >"$dest.pins"
