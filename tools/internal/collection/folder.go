package collection

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Install writes the collection under a collections path, in place of any earlier copy, and returns its folder.
// Binaries are hard links where they can be, so it takes no time; replace one rather than write to it.
func (c *Contents) Install(collectionsPath string) (string, error) {
	folder := filepath.Join(collectionsPath, "ansible_collections", c.Info.Namespace, c.Info.Name)
	if err := os.RemoveAll(folder); err != nil {
		return "", err
	}
	for _, name := range c.Names() {
		if err := c.files[name].write(filepath.Join(folder, name)); err != nil {
			return "", err
		}
	}
	// Ansible reads the version here. The list of checksums is left out, as only a tarball's installer reads it.
	manifest, err := c.manifest(nil)
	if err != nil {
		return "", err
	}
	return folder, file{data: manifest}.write(filepath.Join(folder, "MANIFEST.json"))
}

func (f file) write(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if f.link != "" {
		return os.Symlink(f.link, path)
	}
	if f.executable && os.Link(f.origin, path) == nil {
		return nil
	}
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, f.mode())
	if err != nil {
		return err
	}
	return errors.Join(f.copyTo(target), target.Close())
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func (f file) copyTo(writer io.Writer) error {
	if f.origin == "" {
		_, err := io.Copy(writer, bytes.NewReader(f.data))
		return err
	}
	source, err := os.Open(f.origin)
	if err != nil {
		return err
	}
	_, err = io.Copy(writer, source)
	return errors.Join(err, source.Close())
}
