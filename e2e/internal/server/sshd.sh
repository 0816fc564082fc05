# Turns a new mount and PID namespace into a small host with its own users, and becomes its sshd.
# $1 is the host's folder, which holds etc/ and home/. $2 is where the OpenSSH and sudo packages are unpacked,
# and $3 is tcsh.
set -eu
host=$1 packages=$2

mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs -o mode=755 tmpfs /var
mount -t tmpfs -o mode=755 tmpfs /usr/local/bin
mkdir /run/sshd /run/packages /var/tmp
mount --bind "$host/var-tmp" /var/tmp
mount --bind -o noexec "$host/home/hardened" "$host/home/hardened"

# Every user must reach these, and sudo trusts only what root owns.
cp -R "$packages/usr/libexec/sudo" "$packages/usr/lib/openssh/sftp-server" /run/packages/
chmod -R a+rX /run/packages
install -m 4755 "$packages/usr/bin/sudo" /usr/local/bin/sudo
install -m 755 "$3" /usr/local/bin/tcsh

mount --bind "$host/etc" /etc
ldconfig -X
exec "$packages/launch/sshd" -D -f /etc/sshd_config -E "$host/log"
