package collection

import (
	"archive/tar"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/pgzip"
)

// listed is an entry of FILES.json.
type listed struct {
	Name         string  `json:"name"`
	Type         string  `json:"ftype"`
	ChecksumType *string `json:"chksum_type"`
	Checksum     *string `json:"chksum_sha256"`
	Format       int     `json:"format"`
}

// Pack writes the tarball that ansible-galaxy installs. The same contents always give the same bytes.
// ansible-galaxy's own build gives neither that nor more than one core, and takes minutes over these binaries.
func (c *Contents) Pack(tarball string) error {
	if err := os.MkdirAll(filepath.Dir(tarball), 0o755); err != nil {
		return err
	}
	part := tarball + ".part"
	output, err := os.Create(part)
	if err != nil {
		return err
	}
	if err := errors.Join(c.pack(output), output.Close()); err != nil {
		return errors.Join(err, os.Remove(part))
	}
	return os.Rename(part, tarball)
}

func (c *Contents) pack(output io.Writer) error {
	list, err := c.list()
	if err != nil {
		return err
	}
	listText, err := JSON(map[string]any{"files": list, "format": 1})
	if err != nil {
		return err
	}
	manifest, err := c.manifest(listText)
	if err != nil {
		return err
	}
	compressor := pgzip.NewWriter(output)
	compressor.ModTime = time.Unix(0, 0)
	archive := tar.NewWriter(compressor)
	err = errors.Join(file{data: manifest}.archive(archive, "MANIFEST.json"),
		file{data: listText}.archive(archive, "FILES.json"))
	for _, entry := range list {
		switch {
		case err != nil, entry.Name == ".":
		case entry.Type == "dir":
			err = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: entry.Name + "/", Mode: 0o755})
		default:
			err = c.files[entry.Name].archive(archive, entry.Name)
		}
	}
	return errors.Join(err, archive.Close(), compressor.Close())
}

// list puts folders before what they hold. A link is listed with its target's checksum.
func (c *Contents) list() ([]listed, error) {
	entries := map[string]listed{".": {Name: ".", Type: "dir", Format: 1}}
	for name, content := range c.files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			entries[folder] = listed{Name: folder, Type: "dir", Format: 1}
		}
		if content.link != "" {
			continue
		}
		entry, err := content.listing(name)
		if err != nil {
			return nil, err
		}
		entries[name] = entry
	}
	for name, content := range c.files {
		if content.link != "" {
			entry := entries[path.Join(path.Dir(name), content.link)]
			entry.Name = name
			entries[name] = entry
		}
	}
	var list []listed
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		list = append(list, entries[name])
	}
	return list, nil
}

func (c *Contents) manifest(listText []byte) ([]byte, error) {
	list, err := file{data: listText}.listing("FILES.json")
	if err != nil {
		return nil, err
	}
	return JSON(map[string]any{"collection_info": c.Info, "file_manifest_file": list, "format": 1})
}

func (f file) listing(name string) (listed, error) {
	hash := sha256.New()
	err := f.copyTo(hash)
	sum := hex.EncodeToString(hash.Sum(nil))
	return listed{Name: name, Type: "file", ChecksumType: new("sha256"), Checksum: &sum, Format: 1}, err
}

func (f file) archive(archive *tar.Writer, name string) error {
	header := &tar.Header{Name: name, Mode: int64(f.mode()), Size: int64(len(f.data))}
	if f.link != "" {
		header.Typeflag, header.Linkname = tar.TypeSymlink, f.link
	}
	if f.origin != "" {
		info, err := os.Stat(f.origin)
		if err != nil {
			return err
		}
		header.Size = info.Size()
	}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	return f.copyTo(archive)
}
