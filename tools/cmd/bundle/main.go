// Command bundle packs the MetalSoft extension bundle, and prints its path. Run it from the root of the repository.
package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/zarf-ansible/zarf-ansible/tools/internal/collection"
)

// epoch is the earliest time that a zip can hold. One fixed time makes the bundle reproducible.
var epoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) (err error) {
	if len(args) < 2 {
		return errors.New("usage: bundle FOLDER MULTICALL_BINARY [MORE]")
	}
	for _, binary := range args[1:] {
		if filepath.Base(binary) != collection.Multicall {
			return fmt.Errorf("%s: the bundle takes only binaries named %s", binary, collection.Multicall)
		}
	}
	contents, err := collection.Gather(ctx, ".", args[1:])
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp("", "bundle-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(staging)) }()
	if err := stage(staging, contents); err != nil {
		return err
	}
	target := filepath.Join(args[0], "zarf-metalsoft-"+contents.Info.Version+".zip")
	if err := write(target, os.DirFS(staging)); err != nil {
		return err
	}
	_, err = fmt.Println(target)
	return err
}

func stage(folder string, contents *collection.Contents) error {
	if err := os.CopyFS(folder, os.DirFS(filepath.Join(collection.Source, "extensions", "metalsoft"))); err != nil {
		return err
	}
	if _, err := contents.Install(filepath.Join(folder, "collections")); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "VERSION"), []byte(contents.Info.Version+"\n"), 0o644)
}

func write(target string, files fs.FS) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	part := target + ".part"
	output, err := os.Create(part)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(output)
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(to, flate.DefaultCompression)
	})
	if err := errors.Join(addAll(archive, files), archive.Close(), output.Close()); err != nil {
		return errors.Join(err, os.Remove(part))
	}
	return os.Rename(part, target)
}

// addAll leaves symbolic links out, as the platform may not keep them. The collection finds its binary without them.
func addAll(archive *zip.Writer, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "__pycache__":
			return fs.SkipDir
		case entry.Name() == "job.yml":
			return fmt.Errorf("%s: the platform gives this name to the playbook that it runs; rename the file", name)
		case !entry.Type().IsRegular():
			return nil
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: epoch}
		header.SetMode(0o644)
		to, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		from, err := files.Open(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(to, from)
		return errors.Join(err, from.Close())
	})
}
