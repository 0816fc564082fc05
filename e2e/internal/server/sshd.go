package server

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

//go:embed sshd.sh
var bootHost string

// SudoPassword is the password of the user guarded.
const SudoPassword = "sudo-password"

const sudoPasswordHash = "$6$e2e$5e9pc/6BPAvtD9UhxbjVd.tbf8ia62LvIWD6MFD7cyh.9Rjo4QsSxHvMW4BpgsR1AGG75uTQbjWdM2NVltrhw0"

// Users gives the ID of each of a Host's users. All are in the group staff.
//   - operator has sudo with no password.
//   - guarded has sudo with SudoPassword, and only from a terminal.
//   - hardened is like operator, but its home is mounted noexec.
//   - tenex is like operator, but its login shell is tcsh.
//   - app has no sudo, and homeless has no home either.
var Users = map[string]int{
	"root": 0, "operator": 2001, "guarded": 2002, "hardened": 2003, "app": 2004, "homeless": 2005, "tenex": 2006,
}

var loginShells = map[string]string{"tenex": "/usr/local/bin/tcsh"}

const sudoers = `Defaults !fqdn, !lecture, !syslog, timestamp_timeout=0, secure_path=/usr/local/bin:/usr/bin:/bin
Defaults env_file=/etc/environment
Defaults:guarded requiretty
root,operator,hardened,tenex ALL=(ALL) NOPASSWD: ALL
guarded ALL=(ALL) ALL
`

const sshdConfig = `ListenAddress %s
HostKey /etc/host_key
AuthorizedKeysFile /etc/key.pub
AuthenticationMethods publickey
StrictModes no
PidFile none
LogLevel VERBOSE
MaxSessions 50
MaxStartups 50
SetEnv TMPDIR=%s
Subsystem sftp /run/packages/sftp-server
`

// Host is a real sshd on loopback, with users and a sudo that exist only in its own mount namespace.
// It sees this machine's files, so packages need no copying.
type Host struct {
	dir, port string
}

// NewHost starts a host on which nothing has run yet.
func NewHost(t suite.T) *Host {
	t.Helper()
	address := FreeAddress(t)
	_, port, err := net.SplitHostPort(address)
	assert.NilError(t, err)
	dir, err := os.MkdirTemp("", "host") // Unlike a test's own folder, other users can reach this.
	assert.NilError(t, err)
	suite.Cleanup(t, func() error { return os.RemoveAll(dir) })
	h := &Host{dir: dir, port: port}

	passwd, shadow := "sshd:x:100:100::/run/sshd:/bin/false\n", ""
	for name, id := range Users {
		passwd += fmt.Sprintf("%s:x:%d:50::%s:%s\n", name, id, h.Home(name), cmp.Or(loginShells[name], "/bin/sh"))
		shadow += name + ":" + sudoPasswordHash + ":::::::\n"
		if name != "homeless" {
			assert.NilError(t, errors.Join(os.MkdirAll(h.Home(name), 0o755),
				os.Chown(h.Home(name), id, 0), os.Chmod(h.Home(name), 0o700)))
		}
	}
	tools.WriteFiles(t, h.Path("etc"), map[string]string{
		"passwd": passwd, "shadow": shadow, "group": "root:x:0:\nstaff:x:50:\n", "hosts": "127.0.0.1 localhost\n",
		"nsswitch.conf": "passwd: files\ngroup: files\nshadow: files\nhosts: files\n",
		"pam.d/other":   "auth required pam_unix.so\naccount required pam_permit.so\nsession required pam_permit.so\n",
		"ld.so.conf":    "/run/packages/sudo\n",
		"sudo.conf":     "Path plugin_dir /run/packages/sudo/\n", "sudoers": sudoers,
		"environment": "TMPDIR=" + h.Path("tmp") + "\n",
		"sshd_config": fmt.Sprintf(sshdConfig, address, h.Path("tmp")),
	})
	for _, folder := range []string{"var-tmp", "tmp"} {
		assert.NilError(t, errors.Join(os.Mkdir(h.Path(folder), 0o755), os.Chmod(h.Path(folder), os.ModeSticky|0o777)))
	}
	assert.NilError(t, os.Chmod(dir, 0o755))
	for _, key := range []string{"host_key", "key"} {
		tools.Run(t, tools.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", h.Path("etc", key))).OK(t)
	}
	tools.WriteFiles(t, dir, map[string]string{
		"ssh_config": fmt.Sprintf("UserKnownHostsFile %s\nIdentityFile %s\nIdentitiesOnly yes\n",
			h.Path("known_hosts"), h.Path("etc/key")),
		"known_hosts": "[127.0.0.1]:" + port + " " + tools.ReadFile(t, h.Path("etc/host_key.pub")),
	})
	serve(t, tools.Command("unshare", "--mount", "--pid", "--kill-child", "--mount-proc",
		"sh", "-c", bootHost, "sh", dir, tools.Path("debian/ssh"), tools.Path("debian/tcsh/bin/tcsh")), address)
	return h
}

// Path returns a path in the host's folder, which is the same on both sides. Every user can write in "tmp",
// and "var-tmp" is the host's /var/tmp.
func (h *Host) Path(elem ...string) string { return filepath.Join(append([]string{h.dir}, elem...)...) }

// Home returns a path in a user's home.
func (h *Host) Home(user string, elem ...string) string {
	return h.Path(append([]string{"home", user}, elem...)...)
}

// Share copies a file to where every user can read it, and returns its path there.
func (h *Host) Share(t suite.T, path string) string {
	t.Helper()
	folder, err := os.MkdirTemp(h.dir, "shared")
	assert.NilError(t, err)
	tools.WriteFiles(t, folder, map[string]string{filepath.Base(path): tools.ReadFile(t, path)})
	assert.NilError(t, os.Chmod(folder, 0o755))
	return filepath.Join(folder, filepath.Base(path))
}

// Inventory returns an inventory in which every host is this one. Each line is a host's name and its own variables.
// The login is operator, unless a line sets ansible_user.
func (h *Host) Inventory(lines ...string) string {
	return fmt.Sprintf(`[remote]
%s
[remote:vars]
ansible_host=127.0.0.1
ansible_port=%s
ansible_user=operator
ansible_ssh_args=-F %s -o ControlMaster=auto -o ControlPersist=300s
ansible_ssh_timeout=120
ansible_remote_tmp=~/.ansible/tmp
ansible_async_dir=~/.ansible_async
`, strings.Join(lines, "\n"), h.port, h.Path("ssh_config"))
}

// Sessions returns how many commands, and how many file transfers, sshd has served.
func (h *Host) Sessions(t suite.T) (commands, transfers int) {
	t.Helper()
	log := tools.ReadFile(t, h.Path("log"))
	return strings.Count(log, "Starting session: command"), strings.Count(log, "Starting session: subsystem")
}
