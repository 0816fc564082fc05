package environ

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// Home is HOME, or else the user's home in the password file. It is empty for a user who has neither.
func (e Env) Home() string {
	if home := e.Get("HOME"); home != "" {
		return home
	}
	return homeOf(user.LookupId(strconv.Itoa(os.Geteuid())))
}

func homeOf(account *user.User, err error) string {
	if err != nil {
		return ""
	}
	return account.HomeDir
}

// UsableHome is Home, unless there is none or this user cannot look into it. It need not exist, or be writable.
func (e Env) UsableHome() (string, error) {
	home := e.Home()
	if home == "" {
		return "", errors.New("this user has no home folder; set HOME in the task's environment")
	}
	if _, err := os.Stat(e.Abs(home) + "/."); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("this user cannot enter the home folder %s; set HOME in the task's environment", home)
	}
	return home, nil
}

var variablePattern = regexp.MustCompile(`\$(\w+|\{\w+\})`)

// Expand expands ~, ~user and variables in a path. Like Ansible, it leaves unknown ones as they are.
func (e Env) Expand(path string) string {
	path = variablePattern.ReplaceAllStringFunc(path, func(reference string) string {
		if value, isSet := e.Lookup(strings.Trim(reference, "${}")); isSet {
			return value
		}
		return reference
	})
	first, _, _ := strings.Cut(path, "/")
	var home string
	if first == "~" {
		home = e.Home()
	} else if name, hasTilde := strings.CutPrefix(first, "~"); hasTilde {
		home = homeOf(user.Lookup(name))
	}
	if home == "" {
		return path
	}
	return home + path[len(first):]
}

// lastingTemp is the folder that every user can write to and that outlasts a reboot.
var lastingTemp = "/var/tmp"

// StateFolder is where this user's lasting files go: in XDG_STATE_HOME, else in ~/.local/state,
// else, for a user with no home to write to, in a private folder in /var/tmp.
func (e Env) StateFolder() string {
	if state := e.Get("XDG_STATE_HOME"); state != "" {
		return filepath.Join(e.Abs(state), "zarf-ansible")
	}
	home := e.Abs(e.Home())
	if home == "" {
		home = os.DevNull // Nothing can be made in it.
	}
	usual := filepath.Join(home, ".local", "state", "zarf-ansible")
	// A folder that has become read-only still holds the truth, which a second one would contradict.
	if _, err := os.Stat(usual); err == nil || canCreate(usual, home) {
		return usual
	}
	if private := filepath.Join(lastingTemp, fmt.Sprintf("zarf-ansible-state-%d", os.Geteuid())); makePrivate(private) {
		return private
	}
	return usual
}

// canCreate says whether this user could make a folder inside home, without making home itself.
func canCreate(folder, home string) bool {
	const writeAndEnter = 0o3
	err := syscall.Access(folder+"/.", writeAndEnter)
	if errors.Is(err, fs.ErrNotExist) && folder != filepath.Clean(home) {
		return canCreate(filepath.Dir(folder), home)
	}
	return err == nil
}

// makePrivate refuses a folder or link that another user may have put there.
func makePrivate(folder string) bool {
	_ = os.Mkdir(folder, 0o700)
	info, err := os.Lstat(folder)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.IsDir() && info.Mode().Perm() == 0o700
}
