package source

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
)

const (
	// cacheFormat changes whenever a scan learns or refuses something new, so that older entries are not believed.
	cacheFormat   = "3"
	maxCacheEntry = 128 * mebibyte
	// The newest minCacheEntries stay whatever their size. More stay while they fit, since a task with a longer list
	// than the cache holds would read all its packages on every run.
	minCacheEntries = 256
	maxCacheEntries = 4096
	cacheBudget     = 512 * mebibyte
	privateFolder   = 0o700
	privateFile     = 0o600
)

// cache keeps inventories between runs. It only ever saves time, so no failure of it is an error.
// A run believes what it holds, and so uses it only while no other user can write there.
type cache struct{ folder string }

// cacheFile is the place of one package in the cache.
type cacheFile struct {
	cache
	// key names the package, and version the state of it that an inventory describes.
	key, version string
}

type cacheEntry struct {
	Version string
	Found   *inventory
}

func newCache(env environ.Env, zarfCache string) cache {
	if zarfCache != "" {
		return cache{filepath.Join(zarfCache, fmt.Sprintf("zarf-ansible-%d", os.Geteuid()))}
	}
	base := cmp.Or(env.Get("XDG_CACHE_HOME"), env.Expand("~/.cache"))
	if !filepath.IsAbs(base) || !nearestIsOwn(base) {
		return cache{}
	}
	return cache{filepath.Join(base, "zarf-ansible", "packages")}
}

// nearestIsOwn keeps root, when sudo leaves HOME alone, from making folders in a home that is not its own.
func nearestIsOwn(folder string) bool {
	info, err := os.Stat(folder)
	if errors.Is(err, fs.ErrNotExist) && folder != filepath.Dir(folder) {
		return nearestIsOwn(filepath.Dir(folder))
	}
	return err == nil && (isOwn(info) || info.Mode()&fs.ModeSticky != 0)
}

func isOwn(info fs.FileInfo) bool {
	status, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(status.Uid) == os.Geteuid()
}

func (c cache) within(use func(*os.Root) error) error {
	root, err := os.OpenRoot(c.folder)
	if err != nil {
		return err
	}
	info, err := root.Stat(".")
	if err == nil && (!isOwn(info) || info.Mode().Perm() != privateFolder) {
		err = fs.ErrPermission
	}
	if err == nil {
		err = use(root)
	}
	return errors.Join(err, root.Close())
}

func (s cacheFile) name() string {
	return sumOf([]byte(cacheFormat + s.key))
}

// recall returns nil when the file is empty, stale or damaged.
func (s cacheFile) recall() *inventory {
	entry := cacheEntry{Found: newInventory()}
	err := s.within(func(root *os.Root) error {
		if info, err := root.Lstat(s.name()); err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheEntry {
			return fs.ErrInvalid
		}
		data, err := root.ReadFile(s.name())
		if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
			return fs.ErrInvalid
		}
		return gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&entry)
	})
	if err != nil || entry.Version != s.key+s.version {
		return nil
	}
	return entry.Found
}

func (s cacheFile) remember(found *inventory) {
	var encoded bytes.Buffer
	if s.folder == "" || gob.NewEncoder(&encoded).Encode(cacheEntry{s.key + s.version, found}) != nil ||
		os.MkdirAll(s.folder, privateFolder) != nil {
		return
	}
	sum := sha256.Sum256(encoded.Bytes())
	_ = s.within(func(root *os.Root) error {
		draft := "draft-" + rand.Text()
		err := root.WriteFile(draft, append(sum[:], encoded.Bytes()...), privateFile)
		if err == nil {
			err = root.Rename(draft, s.name())
		}
		if err != nil {
			return errors.Join(err, root.Remove(draft))
		}
		return prune(root, encoded.Len())
	})
}

func (s cacheFile) forget() {
	_ = s.within(func(root *os.Root) error { return root.Remove(s.name()) })
}

// prune removes the oldest entries, and with them the drafts of killed runs.
func prune(root *os.Root, added int) error {
	folder, err := root.Open(".")
	if err != nil {
		return err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	isSmall := added <= cacheBudget/maxCacheEntries
	if err != nil || len(names) <= minCacheEntries || isSmall && len(names) <= maxCacheEntries {
		return err
	}
	infos := make([]fs.FileInfo, 0, len(names))
	for _, name := range names {
		if info, err := root.Lstat(name); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range infos {
		total += info.Size()
		if i >= maxCacheEntries || i >= minCacheEntries && total > cacheBudget {
			err = errors.Join(err, root.Remove(info.Name()))
		}
	}
	return err
}
