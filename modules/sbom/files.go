package sbom

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/opencontainers/go-digest"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// The host's umask narrows these.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

// outdatedFile is an SBOM that its folder lacks, or has with other content.
type outdatedFile struct {
	source.SBOM

	target string
	// found sums up what is there, and is empty if nothing is.
	found string
}

// summary stands for a file in a diff, since an SBOM is one line of some megabytes.
func summary(size int64, sum string) string {
	return fmt.Sprintf("size: %d\nsha256: %s\n", size, sum)
}

// outdatedIn writes nothing, and fails if one of the files could not be written.
func outdatedIn(folder string, sboms []source.SBOM) (outdated []outdatedFile, _ error) {
	for _, sbom := range sboms {
		target := filepath.Join(folder, sbom.Name)
		found, err := summarise(target)
		if err != nil {
			return nil, err
		} else if found != summary(sbom.Size, sbom.Sum) {
			outdated = append(outdated, outdatedFile{sbom, target, found})
		}
	}
	if len(outdated) == 0 {
		return nil, nil
	}
	return outdated, atomicfile.CheckWritable(folder)
}

func summarise(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a link, a folder or a device, and is in the way of an SBOM", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum, err := digest.FromReader(file)
	if err != nil {
		return "", err
	}
	return summary(info.Size(), sum.Encoded()), nil
}

func (f outdatedFile) diff() module.Diff {
	return module.Diff{BeforeHeader: f.target, AfterHeader: f.target, Before: f.found, After: summary(f.Size, f.Sum)}
}

// keepAs is the name under which the file that is there must stay, or empty if it is an SBOM that a task wrote.
func (f outdatedFile) keepAs() string {
	if f.found == "" || source.CopiedAs(f.target) != "" {
		return ""
	}
	return source.KeptName(f.target)
}

func (f outdatedFile) write(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(f.target), folderMode); err != nil {
		return err
	}
	next, err := atomicfile.Lock(ctx, f.target, fileMode)
	if err != nil {
		return err
	}
	file := source.Copy{From: f.Path, To: f.target, Sum: f.Sum, KeepAs: f.keepAs()}
	return errors.Join(file.Commit(next), next.Close())
}
