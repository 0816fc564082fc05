package drift

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/defenseunicorns/pkg/helpers/v2"
)

// File is a regular file, folder or symbolic link that a deploy puts on the host. Receipts store it.
type File struct {
	Path string `json:"path"`
	// Mode holds the type, and for a regular file the permissions.
	Mode fs.FileMode `json:"mode"`
	// SHA256 is empty for a regular file whose content cannot be known.
	SHA256 string `json:"sha256,omitempty"`
	Link   string `json:"link,omitempty"`
}

// ReadFile describes what is at path, following no final link. If nothing is, the error is fs.ErrNotExist.
func ReadFile(path string) (File, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return File{}, err
	}
	file := File{Path: path, Mode: info.Mode().Type()}
	switch {
	case info.Mode().IsRegular():
		file.Mode = info.Mode().Perm()
		file.SHA256, err = helpers.GetSHA256OfFile(path)
	case file.Mode == fs.ModeSymlink:
		file.Link, err = os.Readlink(path)
	}
	return file, err
}

// ObserveFiles describes the files as they are now, leaving out those that are gone.
// After a deploy that is the state to keep, whatever the package's actions did to them.
func ObserveFiles(files []File) ([]File, error) {
	var found []File
	for _, expected := range files {
		file, err := expected.observe()
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, file)
	}
	return found, nil
}

// observe reads what a deploy would write to. Zarf copies through a link that stands where a file or folder belongs.
func (f File) observe() (File, error) {
	path := f.Path
	if f.Mode != fs.ModeSymlink {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
	}
	found, err := ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return File{}, fmt.Errorf("the package's file %s cannot be checked: "+
			"run the task as the user who deployed it, or with become: %w", f.Path, err)
	}
	found.Path = f.Path
	return found, err
}

// CheckFiles returns a sentence for each file that is not as expected.
func CheckFiles(expected []File) ([]string, error) {
	var findings []string
	for _, want := range expected {
		got, err := want.observe()
		switch {
		case errors.Is(err, fs.ErrNotExist):
			findings = append(findings, fmt.Sprintf("file %s is missing", want.Path))
		case err != nil:
			return nil, err
		case got.Mode.Type() != want.Mode.Type():
			findings = append(findings, fmt.Sprintf("file %s was replaced by another kind of file", want.Path))
		case got.Link != want.Link:
			findings = append(findings, fmt.Sprintf("link %s points to %s, not %s", want.Path, got.Link, want.Link))
		case want.Mode.IsRegular() && want.SHA256 == "":
			findings = append(findings, fmt.Sprintf("file %s depends on what only a deploy can tell", want.Path))
		case got.SHA256 != want.SHA256:
			findings = append(findings, fmt.Sprintf("file %s has other content", want.Path))
		case got.Mode != want.Mode:
			findings = append(findings,
				fmt.Sprintf("file %s has mode %04o, not %04o", want.Path, uint32(got.Mode), uint32(want.Mode)))
		}
	}
	return abridge(findings), nil
}
