package shipment

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo/cargotest"
)

func assertHoldsOnly(t *testing.T, folder string, manifest *Manifest, others ...string) {
	t.Helper()
	assert.DeepEqual(t, filesIn(t, folder), slices.Sorted(slices.Values(slices.Concat(manifest.files(), others, []string{ManifestFile}))))
}

type killed struct{}

// stopAt writes with a stop before the nth blob, rename or deletion, and reports whether it got that far.
func stopAt(t *testing.T, dest *Dest, left int, isKill bool) (stopped bool) {
	t.Helper()
	step := func(write func() error) error {
		left--
		stopped = left < 0
		if !stopped {
			return write()
		} else if isKill {
			panic(killed{})
		}
		return cargo.WriteError{Err: syscall.ENOSPC}
	}
	source := &dest.Load.parts[0].source
	supply := source.Supply
	source.Supply = func(ctx context.Context, blobs []cargo.Blob, take cargo.Take) error {
		return supply(ctx, blobs, func(blob cargo.Blob, content io.Reader) error {
			return step(func() error { return take(blob, content) })
		})
	}
	rename = func(from, to string) error { return step(func() error { return os.Rename(from, to) }) }
	remove = func(path string) error { return step(func() error { return os.Remove(path) }) }
	defer func() {
		rename, remove, source.Supply = os.Rename, os.Remove, supply
		if cause := recover(); cause != nil && cause != (killed{}) {
			panic(cause)
		}
	}()
	_, err := tryWrite(t, dest)
	assert.Equal(t, errors.Is(err, syscall.ENOSPC), stopped, err)
	return stopped
}

func TestARunThatStopsAnywhereLeavesAWholeShipmentAndIsMended(t *testing.T) {
	one, two := cargotest.New(t, "shop", "1", base), cargotest.New(t, "shop", "2", base, top)
	others := []string{"notes.txt", "volume-0123456789ab-001.bin"}
	for _, isKill := range []bool{true, false} {
		for _, next := range []*cargotest.Package{one, two, cargotest.New(t, "wiki", "1")} {
			stops := 0
			for stopped := true; stopped; stops++ {
				folder := t.TempDir()
				for _, name := range others {
					writeFile(t, filepath.Join(folder, name), "mine")
				}
				write(t, newDest(t, folder, nil, one))
				dest := newDest(t, folder, nil, two)
				dest.Signer = key("ours")
				stopped = stopAt(t, dest, stops, isKill)
				opened, err := Open(folder, Trust{})
				assert.NilError(t, err)
				for place := range opened.Volumes {
					assert.NilError(t, opened.prove(t.Context(), place, io.Discard), "stop %d", stops)
				}
				assertHoldsOnly(t, folder, write(t, newDest(t, folder, nil, next)), others...)
			}
			assert.Assert(t, stops > 10, stops)
		}
	}
}

func TestADamagedSourceLeavesTheFolderAsItWas(t *testing.T) {
	folder, manifest := ship(t, nil, cargotest.New(t, "shop", "1"))
	two := cargotest.New(t, "shop", "2", base, top)
	for blob, sound := range two.Content {
		two.Content[blob] = sound + "x"
		dest := newDest(t, folder, nil, two)
		_, err := dest.Load.Rehearse(t.Context(), nil)
		assert.ErrorIs(t, err, cargo.ErrMismatch)
		_, err = tryWrite(t, dest)
		assert.ErrorIs(t, err, cargo.ErrMismatch)
		assertHoldsOnly(t, folder, manifest)
		two.Content[blob] = sound
	}
}

func TestDamageInTheFolderIsFoundAndMended(t *testing.T) {
	dest := newDest(t, t.TempDir(), nil, cargotest.New(t, "shop", "1", base))
	dest.Signer = key("ours")
	manifest := write(t, dest)
	for _, name := range manifest.files() {
		path := filepath.Join(dest.Folder, name)
		cargotest.Flip(t, path, 3)
		assert.Assert(t, !look(t, dest).IsCurrent(), name)
		write(t, dest)
		assert.NilError(t, os.Remove(path))
		assert.Assert(t, !look(t, dest).IsCurrent(), name)
		assertHoldsOnly(t, dest.Folder, write(t, dest))
	}
	copied := *dest
	copied.Folder = copyOf(t, dest.Folder)
	assert.Assert(t, look(t, &copied).IsCurrent())
}

func TestAnotherKeyOnlySignsAgain(t *testing.T) {
	shop := cargotest.New(t, "shop", "1", base)
	dest := newDest(t, t.TempDir(), nil, shop)
	write(t, dest)
	for _, signer := range []Signer{key("ours"), key("new"), nil} {
		dest.Signer, shop.Supplied = signer, 0
		assert.Assert(t, !look(t, dest).IsCurrent())
		manifest, err := tryWrite(t, dest)
		assert.NilError(t, err)
		assert.Assert(t, look(t, dest).IsCurrent() && shop.Supplied == 0)
		assertHoldsOnly(t, dest.Folder, manifest)
	}
}

func TestSomeoneElsesFileIsKept(t *testing.T) {
	dest := newDest(t, t.TempDir(), nil, cargotest.New(t, "shop", "1"))
	dest.Signer = key("ours")
	for _, name := range []string{ManifestFile, signatureFile} {
		writeFile(t, filepath.Join(dest.Folder, name), "mine")
	}
	assertHoldsOnly(t, dest.Folder, write(t, dest), ManifestFile+".kept", signatureFile+".kept")
	assert.Equal(t, readFile(t, dest.Folder, ManifestFile+".kept"), "mine")

	writeFile(t, filepath.Join(dest.Folder, ManifestFile), `{"format": 2}`)
	_, err := dest.Observe(t.Context())
	assert.ErrorIs(t, err, cargo.ErrNewer)
}

func TestLimitsAreKnownBeforehand(t *testing.T) {
	shop := cargotest.Sources(cargotest.New(t, "shop", "1", base))
	for size, problem := range map[int64]string{1: "more than the limit of 15000 volumes", 2000: "the manifest alone needs"} {
		_, err := NewLoad(shop, nil, size)
		assert.ErrorContains(t, err, problem)
	}
}

func TestCheckModeDownloadsNoLayer(t *testing.T) {
	shop := cargotest.New(t, "shop", "1", base)
	var probed []cargo.Blob
	shop.Probe = func(_ context.Context, blobs []cargo.Blob) error {
		probed = blobs
		return nil
	}
	dest := newDest(t, t.TempDir(), nil, shop)
	_, err := dest.Load.Rehearse(t.Context(), nil)
	assert.NilError(t, err)
	assert.Assert(t, shop.Supplied < int64(len(base)))
	assert.Assert(t, cmp.Contains(probed, cargo.BlobOf([]byte(base))))
	write(t, dest)
}

func TestRunsTakeTurns(t *testing.T) {
	dest := &Dest{Folder: t.TempDir()}
	unlock, err := dest.Lock(t.Context())
	assert.NilError(t, err)
	waiting, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = dest.Lock(waiting)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NilError(t, unlock())
}
