package shipment

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo/cargotest"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/pkgstore"
)

const volumeSize = 10_000

var base, top, newTop = cargotest.Noise(1, 25_000), cargotest.Noise(2, 4000), cargotest.Noise(3, 4000)

// key signs by hashing.
type key string

func (k key) Sign(manifest []byte) ([]byte, error) {
	return []byte(cargo.SumOf(append([]byte(k), manifest...))), nil
}

func (k key) Verify(manifest, signature []byte) error {
	if wanted, _ := k.Sign(manifest); string(wanted) != string(signature) {
		return errors.New("no match")
	}
	return nil
}

func newDest(t *testing.T, folder string, held cargo.Holdings, packages ...*cargotest.Package) *Dest {
	t.Helper()
	load, err := NewLoad(cargotest.Sources(packages...), held, volumeSize)
	assert.NilError(t, err)
	return &Dest{Folder: folder, Load: load}
}

func look(t *testing.T, dest *Dest) *Found {
	t.Helper()
	found, err := dest.Observe(t.Context())
	assert.NilError(t, err)
	return found
}

func tryWrite(t *testing.T, dest *Dest) (*Manifest, error) {
	t.Helper()
	unlock, err := dest.Lock(t.Context())
	assert.NilError(t, err)
	defer func() { assert.NilError(t, unlock()) }()
	return dest.Write(t.Context(), look(t, dest), func(path string) string { return path + ".kept" })
}

// write holds check mode to the real run, and the next run to reading and doing nothing.
func write(t *testing.T, dest *Dest) *Manifest {
	t.Helper()
	before := cargotest.Tree(t, dest.Folder)
	look(t, dest)
	rehearsed, err := dest.Load.Rehearse(t.Context(), nil)
	assert.NilError(t, err)
	assert.DeepEqual(t, cargotest.Tree(t, dest.Folder), before)

	manifest, err := tryWrite(t, dest)
	assert.NilError(t, err)
	assert.Equal(t, len(rehearsed.Volumes), len(manifest.Volumes))
	for i, volume := range manifest.Volumes {
		assert.Equal(t, rehearsed.Volumes[i], Volume{volume.Name, cargo.Blob{Sum: blankSum, Size: volume.Size}})
	}

	next := *dest
	next.Report = func(format string, args ...any) { t.Errorf("the next run reads: "+format, args...) }
	found := look(t, &next)
	assert.Assert(t, found.IsCurrent() && !found.Unfinished, found.Damage)
	return manifest
}

func ship(t *testing.T, held cargo.Holdings, packages ...*cargotest.Package) (string, *Manifest) {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "out")
	return folder, write(t, newDest(t, folder, held, packages...))
}

// receive imports shipments, and requires that nothing is written to them.
func receive(t *testing.T, site string, folders ...string) pkgstore.Outcome {
	t.Helper()
	request := pkgstore.Request{Accept: func(string, *cargo.Entry) error { return nil }}
	for _, folder := range folders {
		before := cargotest.Tree(t, folder)
		defer func() { assert.DeepEqual(t, cargotest.Tree(t, folder), before) }()
		opened, err := Open(folder, Trust{})
		assert.NilError(t, err)
		source, err := opened.Source(t.Context())
		assert.NilError(t, err)
		request.Add = append(request.Add, source)
	}
	store := pkgstore.New(site)
	writer, err := store.Lock(t.Context())
	assert.NilError(t, err)
	defer writer.Close()
	seen, err := store.Observe(t.Context())
	assert.NilError(t, err)
	rehearsed, outcome := seen.Rehearse(t.Context(), request), writer.Apply(t.Context(), seen, request)
	assert.DeepEqual(t, rehearsed.Changes, outcome.Changes)
	assert.Equal(t, rehearsed.Failure == nil, outcome.Failure == nil)
	return outcome
}

func listed(outcome pkgstore.Outcome) (names []string) {
	for _, item := range outcome.After.Packages() {
		names = append(names, item.Entry.Name+" "+item.Entry.Version)
	}
	return names
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	assert.NilError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func copyOf(t *testing.T, folder string) string {
	t.Helper()
	copied := t.TempDir()
	assert.NilError(t, os.CopyFS(copied, os.DirFS(folder)))
	return copied
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	assert.NilError(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	assert.NilError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}
