package preview

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	// LargestFile is the size up to which a diff shows a file's lines.
	LargestFile = 100_000
	// mostFiles is how many files a diff shows with their lines, and mostNamed how many more it names.
	mostFiles = 50
	mostNamed = 200
)

// FileChange is a host file that a deploy writes anew. Its texts are not masked.
type FileChange struct {
	After render.FileText
	// Before is nil where there is no file. Unreadable says why there may be one.
	Before     *render.FileText
	Unreadable error
	// Old says what secrets the file on the host may hold.
	Old OldSecrets
}

// OldSecrets says what is known of the secrets that an earlier deploy put in a file.
type OldSecrets int

// From the least to the most that a diff has to hide.
const (
	// SameSecrets are those that the task knows, if there are any.
	SameSecrets OldSecrets = iota
	// OtherSecrets may have other values, in the places where the new file has its own.
	OtherSecrets
	// AnySecrets may be anywhere.
	AnySecrets
)

// ReadFileChange holds a file against what is on the host. It returns nil if a deploy leaves that as it is.
func ReadFileChange(after render.FileText) *FileChange {
	found, err := drift.ObserveFiles([]drift.File{after.File})
	switch {
	case err != nil:
		return &FileChange{After: after, Unreadable: err}
	case len(found) == 0 && after.Mode.IsDir(), len(found) > 0 && found[0] == after.File:
		return nil
	case len(found) == 0:
		return &FileChange{After: after}
	}
	change := &FileChange{After: after, Before: &render.FileText{File: found[0]}}
	if !found[0].Mode.IsRegular() {
		return change
	}
	info, err := os.Stat(after.Path)
	if err == nil {
		change.Before.Size = info.Size()
		if info.Size() <= LargestFile {
			var content []byte
			content, err = os.ReadFile(after.Path)
			change.Before.Text = string(content)
		}
	}
	change.Unreadable = err
	return change
}

// FileDiffs gives a before and an after for each text file, and a line for each other change.
func (m Masker) FileDiffs(changes []FileChange) (diffs []module.Diff) {
	var notes []string
	var unknowns []module.Diff
	for _, change := range changes {
		subject, action, before, after := "file "+change.After.Path, drift.Update, change.Before, &change.After
		if before == nil {
			action, before = drift.Create, &render.FileText{}
		}
		sameContent := before.SHA256 == after.SHA256 && after.SHA256 != ""
		switch {
		case change.Unreadable != nil:
			cause := change.Unreadable
			if unreadable := new(fs.PathError); errors.As(cause, &unreadable) {
				cause = unreadable.Err
			}
			notes = append(notes, fmt.Sprintf("%s (written, and what is there cannot be read: %v): %s",
				subject, cause, describeFile(after)))
		case sameContent:
		case hasLines(before) && hasLines(after) && after.Text+before.Text != "" && len(diffs) < mostFiles:
			old, updated := m.maskFile(after.Path, before.Text, *after, change.Old)
			diffs = append(diffs, module.Diff{
				BeforeHeader: subject, AfterHeader: fmt.Sprintf("%s (%s)", subject, action),
				Before: old, After: updated,
			})
			if len(after.Incomplete) > 0 {
				unknowns = append(unknowns, Incomplete(subject, after.Incomplete))
			}
		case action == drift.Create:
			notes = append(notes, fmt.Sprintf("%s (%s): %s", subject, action, describeFile(after)))
		default:
			notes = append(notes,
				fmt.Sprintf("%s (%s): %s, in place of %s", subject, action, describeFile(after), describeFile(before)))
		}
		if action == drift.Update && before.Mode.IsRegular() && after.Mode.IsRegular() && before.Mode != after.Mode {
			notes = append(notes, fmt.Sprintf("%s (%s): mode %04o, in place of %04o",
				subject, action, uint32(after.Mode), uint32(before.Mode)))
		}
	}
	return append(append(diffs, Lines(notes)...), unknowns...)
}

// Lines is the diff of changes that take a line each, or nothing if there are none.
func Lines(lines []string) []module.Diff {
	if len(lines) == 0 {
		return nil
	}
	return []module.Diff{{Prepared: strings.Join(phrase.Abridge(lines, mostNamed), "\n") + "\n"}}
}

func hasLines(file *render.FileText) bool {
	return file.Mode.IsRegular() && file.Size <= LargestFile && !isBinary(file.Text)
}

// isBinary is also true of a text that could drive a terminal.
func isBinary(text string) bool {
	return !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(char rune) bool { return unicode.IsControl(char) && !unicode.IsSpace(char) })
}

// describeFile gives no hash, from which a short secret in a known text could be worked out.
func describeFile(file *render.FileText) string {
	size := humanize.Bytes(uint64(max(0, file.Size)))
	switch {
	case file.Mode == fs.ModeSymlink:
		return "a link to " + file.Link
	case file.Mode.IsDir():
		return "a folder"
	case !file.Mode.IsRegular():
		return "a special file"
	case file.Size > LargestFile:
		return "a large file of " + size
	case isBinary(file.Text):
		return "a binary file of " + size
	}
	return "a text of " + size
}
