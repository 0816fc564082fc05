package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// smallArchive is the size up to which hashing everything at once is cheaper than a second pass later.
const smallArchive = 32 * mebibyte

var errReplaced = errors.New("it changed while the task was running; run the task again once nothing is writing to it")

// localFile is a tarball or a set of split parts on this host.
type localFile struct {
	task      *module.Task
	path      string
	shasum    string
	whole     bool
	cacheFile cacheFile
	settled   bool
	staged    string
}

func newLocalFile(task *module.Task, ref string, opts *Options) (*localFile, error) {
	path := partSuffix.ReplaceAllString(filepath.Clean(task.Env.Abs(ref)), splitHeaderSuffix)
	switch _, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(path + splitHeaderSuffix); err == nil {
			return nil, fmt.Errorf("there is no such file, but the package is there in parts: give %s",
				path+splitHeaderSuffix)
		}
		return nil, fmt.Errorf("%w: a path is read on the host where the task runs, "+
			"and a registry's address starts with oci://", err)
	case err != nil:
		return nil, err
	}
	return &localFile{task: task, path: path, shasum: opts.sum(), whole: opts.Spool, cacheFile: cacheFile{
		cache: newCache(task.Env, opts.Cache), key: "file:" + path,
	}}, nil
}

// takeStamp notes the state of the file, to which every later read is held.
func (l *localFile) takeStamp() (size int64, err error) {
	err = withParts(l.path, func(archive *parts) (err error) {
		size = archive.size
		l.cacheFile.version, l.settled, err = archive.stamp()
		return err
	})
	return size, err
}

func (l *localFile) survey(ctx context.Context) (found *inventory, err error) {
	size, err := l.takeStamp()
	if err != nil {
		return nil, err
	}
	if found = l.cacheFile.recall(); found == nil || l.shasum != "" && found.ArchiveSum == "" {
		if found, err = l.scan(ctx, size <= smallArchive || l.whole, l.shasum != ""); err != nil {
			return nil, err
		}
	}
	return found, matchShasum(l.shasum, found.ArchiveSum)
}

func (l *localFile) scan(ctx context.Context, hashAll, sumArchive bool) (found *inventory, err error) {
	l.task.Progress.Step("reading %s", filepath.Base(l.path))
	err = l.with(func(archive io.Reader) (err error) {
		if sumArchive {
			found, err = scanAndSum(ctx, archive, hashAll)
		} else {
			found, err = scan(ctx, archive, hashAll)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	l.remember(found)
	return found, nil
}

func scanAndSum(ctx context.Context, archive io.Reader, hashAll bool) (found *inventory, err error) {
	sum, err := hashWhile(archive, func(archive io.Reader) (err error) {
		found, err = scan(ctx, archive, hashAll)
		return err
	})
	if err != nil {
		return nil, err
	}
	found.ArchiveSum = sum
	return found, nil
}

func matchShasum(wanted, actual string) error {
	if wanted != "" && wanted != actual {
		return refusal{fmt.Errorf(
			"its SHA-256 is %s, and shasum is %s: it is another build, or it was damaged or altered; "+
				"correct shasum only if you trust this one", actual, wanted)}
	}
	return nil
}

// with reads the archive, and fails if it is not, by the end, the one that was surveyed.
func (l *localFile) with(use func(io.Reader) error) error {
	return withParts(l.path, func(archive *parts) error {
		useErr := use(archive.reader())
		stamp, _, err := archive.stamp()
		if err == nil && stamp != l.cacheFile.version {
			return errReplaced
		}
		return errors.Join(useErr, err)
	})
}

func (l *localFile) remember(found *inventory) {
	if l.settled {
		l.cacheFile.remember(found)
	}
}

func (l *localFile) read(ctx context.Context, names []string, visit visitor) error {
	return l.with(func(archive io.Reader) error { return readFiles(ctx, archive, names, visit) })
}

func (l *localFile) check(ctx context.Context, p *Package, _ Use) error {
	if !p.found.hashed() {
		found, err := l.scan(ctx, true, false)
		if err != nil {
			return err
		}
		if found.ArchiveSum = p.found.ArchiveSum; found.ArchiveSum != "" {
			l.remember(found)
		}
		p.found = found
	}
	return p.matchChecksums()
}

// tarball never returns the user's own split parts, which zarf deletes as it reads them.
func (l *localFile) tarball(_ context.Context, p *Package) (string, error) {
	if err := l.unchanged(); err != nil || l.staged != "" {
		return l.staged, err
	}
	if strings.HasSuffix(l.path, p.found.extension()) {
		return l.path, nil
	}
	staged, err := stagingPath(l.task, p.found)
	if err != nil {
		return "", err
	}
	if strings.HasSuffix(l.path, splitHeaderSuffix) {
		l.task.Progress.Step("joining the package's parts")
		err = l.with(func(archive io.Reader) error { return writeFile(staged, archive) })
	} else {
		// zarf tells an archive's format by its name alone.
		err = os.Symlink(l.path, staged)
	}
	if err != nil {
		return "", err
	}
	l.staged = staged
	return staged, nil
}

func (l *localFile) unchanged() error {
	return l.with(func(io.Reader) error { return nil })
}

func (v *inventory) extension() string {
	if v.Compressed {
		return ".tar.zst"
	}
	return ".tar"
}

func stagingPath(task *module.Task, found *inventory) (string, error) {
	folder, err := task.TempDir("staged")
	return filepath.Join(folder, "package"+found.extension()), err
}

// create makes a private file, and any folders above it, for the length of fill.
func create(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), privateFolder); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, privateFile)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func writeFile(path string, content io.Reader) error {
	return create(path, func(file io.Writer) error { return copyAll(file, content) })
}
