package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
)

const (
	// copyMark is the extended attribute of a file that a task has copied out of a package's source.
	copyMark = "user.zarf-ansible.copy"
	// copyFormat starts its value, and the checksum of what was copied follows.
	copyFormat = "1 "
	markRoom   = 256
)

// CopiedAs returns the checksum with which a task wrote a file. It is empty for any other file, and wherever that
// cannot be told.
func CopiedAs(path string) string {
	value := make([]byte, markRoom)
	size, err := unix.Lgetxattr(path, copyMark, value)
	if err != nil {
		return ""
	}
	if sum, isKnown := strings.CutPrefix(string(value[:size]), copyFormat); isKnown {
		return sum
	}
	return ""
}

// KeptName is a free name beside a file, under which it can stay when a task takes its own.
func KeptName(path string) string {
	name := path + ".kept"
	for number := 2; ; number++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.kept.%d", path, number)
	}
}

// Copy is a file that a task takes from a package's source to the host.
type Copy struct {
	From, To string
	// Sum is what CopiedAs then returns.
	Sum string
	// KeepAs, if set, is the name under which the file that is in the way stays.
	KeepAs string
}

// Commit writes the copy through the draft of its target.
func (c Copy) Commit(next *atomicfile.File) error {
	// On a file system with no extended attributes the file counts as someone else's, which loses nothing.
	_ = unix.Fsetxattr(int(next.Fd()), copyMark, []byte(copyFormat+c.Sum), 0)
	if c.KeepAs != "" {
		err := os.Link(c.To, c.KeepAs)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = os.Rename(c.To, c.KeepAs) // FAT has no links.
		}
		if err != nil {
			return err
		}
	}
	return next.CommitCopy(c.From)
}

// KeptWarning says where a file that was in the way stays.
func KeptWarning(path, keptAs string) string {
	return fmt.Sprintf("%s is not known to be a file that this module wrote, so it is kept, with %s after its name; "+
		"delete that if you do not need it", path, strings.TrimPrefix(keptAs, path))
}
