package pkgstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo/cargotest"
)

var base, top, newTop = cargotest.Noise(1, 3000), cargotest.Noise(2, 500), cargotest.Noise(3, 500)

func acceptAll(string, *cargo.Entry) error { return nil }

func adding(packages ...*cargotest.Package) Request {
	return Request{Add: cargotest.Sources(packages...), Accept: acceptAll}
}

func observe(t *testing.T, path string) *Snapshot {
	t.Helper()
	seen, err := New(path).Observe(t.Context())
	assert.NilError(t, err)
	return seen
}

func apply(ctx context.Context, path string, request Request) (Outcome, error) {
	store := New(path)
	writer, err := store.Lock(ctx)
	if err != nil {
		return Outcome{}, err
	}
	seen, err := store.Observe(ctx)
	if err != nil {
		return Outcome{}, errors.Join(err, writer.Close())
	}
	outcome := writer.Apply(ctx, seen, request)
	return outcome, errors.Join(store.SaveProofs(ctx), writer.Close())
}

// converged holds check mode to the real run, that to the disk, and the next run to doing nothing.
func converged(t *testing.T, path string, request Request) Outcome {
	t.Helper()
	before := cargotest.Tree(t, path)
	rehearsed := observe(t, path).Rehearse(t.Context(), request)
	assert.DeepEqual(t, cargotest.Tree(t, path), before)
	outcome, err := apply(t.Context(), path, request)
	assert.NilError(t, err)
	assert.DeepEqual(t, rehearsed.Changes, outcome.Changes)
	assert.Equal(t, fmt.Sprint(rehearsed.Failure), fmt.Sprint(outcome.Failure))
	after := observe(t, path)
	assert.DeepEqual(t, rehearsed.After.Holdings(), after.Holdings())
	assert.DeepEqual(t, names(outcome.After.Packages()), names(after.Packages()))
	assert.Assert(t, cmp.Len(after.Rehearse(t.Context(), request).Changes, 0))
	return outcome
}

func names(items []Item) (all []string) {
	for _, item := range items {
		all = append(all, item.Entry.Name+" "+item.Entry.Version)
	}
	return all
}

func readAll(reader *Reader) error {
	for name, blob := range reader.Files {
		err := reader.Read(name, blob, func(content io.Reader) error {
			return blob.Copy(context.Background(), io.Discard, content)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func assertListedAreWhole(t *testing.T, path string) {
	t.Helper()
	if !Is(path) {
		return
	}
	sources, err := New(path).Sources()
	assert.NilError(t, err)
	for _, source := range sources {
		reader, err := OpenSource(source, nil)
		assert.NilError(t, err)
		assert.NilError(t, errors.Join(readAll(reader), reader.Close()))
	}
}

func TestEachBlobIsStoredAndReadOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new/store")
	one, two := cargotest.New(t, "shop", "1", base, top), cargotest.New(t, "shop", "2", base, newTop)
	outcome := converged(t, path, adding(one, two, one))
	assert.NilError(t, outcome.Failure)
	assert.DeepEqual(t, names(outcome.After.Packages()), []string{"shop 1", "shop 2"})
	assert.Equal(t, one.Supplied+two.Supplied, 2*outcome.After.Size(), "once in check mode, and once for real")
	assertListedAreWhole(t, path)

	store, read := New(path), false
	store.Report = func(string, ...any) { read = true }
	before := cargotest.Tree(t, path)
	_, err := store.Observe(t.Context())
	assert.NilError(t, errors.Join(err, store.SaveProofs(t.Context())))
	assert.Assert(t, !read, "a converged run reads no blob")
	assert.DeepEqual(t, cargotest.Tree(t, path), before)
}

// failing stops a run before its nth write, with an error or as a kill would.
type failing struct {
	*Writer
	left   *int
	isKill bool
}

type killed struct{}

func (f failing) step() error {
	if *f.left--; *f.left >= 0 {
		return nil
	}
	if f.isKill {
		panic(killed{})
	}
	return cargo.WriteError{Err: syscall.ENOSPC}
}

func (f failing) then(write func() error) error {
	if err := f.step(); err != nil {
		return err
	}
	return write()
}

func (f failing) create() error        { return f.then(f.Writer.create) }
func (f failing) settle() error        { return f.then(f.Writer.settle) }
func (f failing) note(item Item) error { return f.then(func() error { return f.Writer.note(item) }) }

func (f failing) delete(path string) error {
	return f.then(func() error { return f.Writer.delete(path) })
}

func (f failing) list(item Item, as string, accept Accept) error {
	return f.then(func() error { return f.Writer.list(item, as, accept) })
}

func (f failing) unlist(item Item) (Item, error) {
	if err := f.step(); err != nil {
		return item, err
	}
	return f.Writer.unlist(item)
}

// Read is the end of each blob, by when its draft is there.
func (f failing) Read([]byte) (int, error) {
	return 0, f.then(func() error { return io.EOF })
}

func (f failing) fetch(ctx context.Context, from cargo.Source, blobs []cargo.Blob, at *cargo.Progress, got func(cargo.Blob)) error {
	supply := from.Supply
	from.Supply = func(ctx context.Context, blobs []cargo.Blob, take cargo.Take) error {
		return supply(ctx, blobs, func(blob cargo.Blob, content io.Reader) error { return take(blob, io.MultiReader(content, f)) })
	}
	return f.Writer.fetch(ctx, from, blobs, at, got)
}

func TestARunThatStopsAtAnyWriteIsMendedByTheNext(t *testing.T) {
	one, two, wiki := cargotest.New(t, "shop", "1", base, top), cargotest.New(t, "shop", "2", base, newTop), cargotest.New(t, "wiki", "1")
	update := adding(two, wiki)
	update.KeepVersions = 1
	wanted := converged(t, t.TempDir(), update).After.Holdings()
	for _, isKill := range []bool{true, false} {
		for _, isNew := range []bool{true, false} {
			stops := 0
			for left := -1; left < 0; stops++ {
				path := t.TempDir()
				if !isNew {
					assert.NilError(t, converged(t, path, adding(one)).Failure)
				}
				left = stops
				stopAt(t, path, update, failing{left: &left, isKill: isKill})
				assertListedAreWhole(t, path)
				isShop := func(name string) bool { return strings.HasPrefix(name, "shop") }
				assert.Assert(t, isNew || slices.ContainsFunc(names(observe(t, path).Packages()), isShop), "stop %d left no version", stops)

				assert.NilError(t, converged(t, path, update).Failure)
				after := observe(t, path)
				assert.DeepEqual(t, after.Holdings(), wanted)
				assert.Assert(t, !after.Untidy && len(after.items) == 2, "stop %d", stops)
			}
			assert.Assert(t, stops > 10, stops)
		}
	}
}

func stopAt(t *testing.T, path string, request Request, with failing) {
	t.Helper()
	var err error
	with.Writer, err = New(path).Lock(t.Context())
	assert.NilError(t, err)
	defer func() {
		if cause := recover(); cause != nil && cause != (killed{}) {
			panic(cause)
		}
		assert.NilError(t, with.lock.Close())
	}()
	seen, err := with.store.Observe(t.Context())
	assert.NilError(t, err)
	failure := converge(t.Context(), seen, request, with, nil).Failure
	assert.Equal(t, errors.Is(failure, syscall.ENOSPC), *with.left < 0, failure)
}

func TestDamageLeavesTheHoldingsAndIsMendedByAnAdd(t *testing.T) {
	shop := cargotest.New(t, "shop", "1", base)
	layer := cargo.SumOf([]byte(base))
	for name, harm := range map[string]func(*Store){
		"a changed blob": func(s *Store) { cargotest.Flip(t, s.BlobPath(layer), 9) },
		"a short blob":   func(s *Store) { assert.NilError(t, os.Truncate(s.BlobPath(layer), 1)) },
		"a lost blob":    func(s *Store) { assert.NilError(t, os.Remove(s.BlobPath(layer))) },
		"its entry":      func(s *Store) { cargotest.Flip(t, s.Source(shop.Entry), 25) },
	} {
		t.Run(name, func(t *testing.T) {
			store := New(t.TempDir())
			whole := converged(t, store.Path, adding(shop)).After.Holdings()
			harm(store)
			seen := observe(t, store.Path)
			assert.Assert(t, len(seen.Packages()) == 0 && len(seen.Unusable()) == 1 && len(seen.Holdings()) == len(whole)-1)
			reader, err := OpenSource(store.Source(shop.Entry), nil)
			if err == nil {
				err = errors.Join(reader.Check(t.Context()), reader.Close())
			}
			assert.ErrorContains(t, err, Mend)

			assert.Equal(t, converged(t, store.Path, Request{KeepVersions: 1}).Freed, int64(0))
			assert.DeepEqual(t, converged(t, store.Path, adding(shop)).After.Holdings(), whole)
			assertListedAreWhole(t, store.Path)
		})
	}
}

func TestDoubtFindsWhatNoWriteHasCausedAndItIsRemembered(t *testing.T) {
	path, layer := t.TempDir(), cargo.SumOf([]byte(base))
	converged(t, path, adding(cargotest.New(t, "shop", "1", base)))
	store := New(path)
	cargotest.Flip(t, store.BlobPath(layer), 0)
	stamp, err := cargo.StampOf(store.BlobPath(layer))
	assert.NilError(t, err)
	store.loadProofs().known[layer] = proof{stamp, true}
	assert.NilError(t, store.SaveProofs(t.Context()))
	assert.Assert(t, observe(t, path).Holdings()[layer])

	store.Doubt()
	_, err = store.Observe(t.Context())
	assert.NilError(t, errors.Join(err, store.SaveProofs(t.Context())))
	assert.Assert(t, !observe(t, path).Holdings()[layer])
}

func TestADamagedSourceKeepsItsPackageOutAndEverythingElseIn(t *testing.T) {
	path := t.TempDir()
	one, two := cargotest.New(t, "shop", "1", base), cargotest.New(t, "shop", "2", base, top)
	converged(t, path, adding(one))
	two.Content[cargo.BlobOf([]byte(top))] = newTop
	request := adding(two, cargotest.New(t, "wiki", "1"))
	request.KeepVersions, request.Remove = 1, []Selector{{Name: "shop", Version: "1"}}
	outcome := converged(t, path, request)
	assert.ErrorContains(t, outcome.Failure, "shop 2")
	assert.ErrorContains(t, outcome.Failure, "Nothing is removed")
	assert.DeepEqual(t, names(outcome.After.Packages()), []string{"shop 1", "wiki 1"})

	outcome = converged(t, path, Request{KeepVersions: 1})
	assert.Assert(t, cmp.Len(outcome.Changes, 0), "an incomplete version neither displaces a whole one, nor loses its blobs")
	outcome = converged(t, path, adding(two, cargotest.New(t, "shop", "2", base, top)))
	assert.NilError(t, outcome.Failure, "a second source makes up for the first")
	assert.Assert(t, cmp.Len(outcome.Warnings, 1))
}

func TestARefusedPackageNeverAppears(t *testing.T) {
	path, request := t.TempDir(), adding(cargotest.New(t, "shop", "1"))
	request.Accept = func(source string, _ *cargo.Entry) error {
		reader, err := OpenSource(source, nil)
		assert.NilError(t, err)
		assert.NilError(t, errors.Join(readAll(reader), reader.Close()))
		return errors.New("it lies")
	}
	outcome, err := apply(t.Context(), path, request)
	assert.NilError(t, err)
	assert.ErrorContains(t, outcome.Failure, "is refused: it lies")
	assert.Assert(t, cmp.Len(observe(t, path).items, 0))
}

func TestWhatIsKept(t *testing.T) {
	version := func(version, built string) cargo.Label {
		return cargo.Label{Name: "shop", Version: version, Built: built}
	}
	arm, slim := version("0.1.0", "1"), version("0.2.0", "1")
	arm.Architecture, slim.Flavor = "arm64", "slim"
	for name, test := range map[string]struct {
		labels  []cargo.Label
		request Request
		kept    []string
	}{
		"all, by default":           {[]cargo.Label{version("1", "1"), version("2", "2")}, Request{}, []string{"1", "2"}},
		"the highest number":        {[]cargo.Label{version("1.10.0", "1"), version("v1.9.0", "2"), version("1.10.0-rc.1", "3")}, Request{KeepVersions: 1}, []string{"1.10.0"}},
		"or else the latest build":  {[]cargo.Label{version("zebra", "1"), version("ant", "2"), version("9.0.0", "0")}, Request{KeepVersions: 1}, []string{"ant"}},
		"both, if nothing tells":    {[]cargo.Label{version("a", "1"), version("b", "1")}, Request{KeepVersions: 1}, []string{"a", "b"}},
		"each build of a version":   {[]cargo.Label{version("1", "1"), version("2", "2"), version("2", "3")}, Request{KeepVersions: 1}, []string{"2", "2"}},
		"builds with no version":    {[]cargo.Label{version("", "1"), version("", "2")}, Request{KeepVersions: 1}, []string{""}},
		"architectures and flavors": {[]cargo.Label{arm, slim, version("1.0.0", "2")}, Request{KeepVersions: 1}, []string{"0.1.0", "0.2.0", "1.0.0"}},
		"what remove leaves counts": {[]cargo.Label{version("1", "1"), version("2", "2")}, Request{KeepVersions: 1, Remove: []Selector{{Name: "shop", Version: "2"}}}, []string{"1"}},
		"remove of what is absent":  {[]cargo.Label{version("1", "1")}, Request{Remove: []Selector{{Name: "sho"}, {}, {Name: "shop", Architecture: "s390x"}}}, []string{"1"}},
	} {
		t.Run(name, func(t *testing.T) {
			var packages []*cargotest.Package
			for _, label := range test.labels {
				packages = append(packages, cargotest.Labelled(t, label, base))
			}
			path, together := t.TempDir(), adding(packages...)
			converged(t, path, together)
			after := converged(t, path, test.request).After
			var kept []string
			for _, item := range after.Packages() {
				kept = append(kept, item.Entry.Version)
			}
			assert.DeepEqual(t, kept, test.kept)
			assertListedAreWhole(t, path)

			together.Remove, together.KeepVersions = test.request.Remove, test.request.KeepVersions
			assert.DeepEqual(t, converged(t, t.TempDir(), together).After.Holdings(), after.Holdings())
		})
	}
}

func TestAReaderKeepsItsBlobsThroughARemoval(t *testing.T) {
	store, shop := New(t.TempDir()), cargotest.New(t, "shop", "1", base)
	converged(t, store.Path, adding(shop))
	reader, err := OpenSource(store.Source(shop.Entry), nil)
	assert.NilError(t, err)
	removal := Request{Remove: []Selector{{Source: store.Source(shop.Entry)}}}
	outcome, err := apply(t.Context(), store.Path, removal)
	assert.NilError(t, errors.Join(err, outcome.Failure, readAll(reader)))
	assert.Assert(t, cmp.Contains(outcome.Warnings[0], "still reads shop 1"))
	assert.Assert(t, cmp.Len(outcome.After.Holdings(), 0), "no shipment may lean on what is about to go")
	_, err = OpenSource(store.Source(shop.Entry), nil)
	assert.ErrorIs(t, err, errGone)
	assert.Assert(t, cmp.Len(converged(t, store.Path, removal).Changes, 0))

	assert.NilError(t, reader.Close())
	assert.Equal(t, converged(t, store.Path, removal).After.Size(), int64(0))
}

func TestReadersAndWritersSideBySide(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	var writers, readers errgroup.Group
	for writer := range 3 {
		var requests []Request
		for version := range 8 {
			request := adding(cargotest.New(t, fmt.Sprint("app", writer), fmt.Sprint(version), base, cargotest.Noise(byte(version), 99)))
			request.KeepVersions = 1
			requests = append(requests, request)
		}
		writers.Go(func() (failure error) {
			for _, request := range requests {
				outcome, err := apply(t.Context(), path, request)
				failure = errors.Join(failure, err, outcome.Failure)
			}
			return failure
		})
	}
	writing, stop := context.WithCancel(t.Context())
	for range 2 {
		readers.Go(func() (failure error) {
			for writing.Err() == nil && failure == nil {
				failure = readStore(t.Context(), path)
			}
			return failure
		})
	}
	err := writers.Wait()
	stop()
	assert.NilError(t, errors.Join(err, readers.Wait()))
	assert.DeepEqual(t, names(observe(t, path).Packages()), []string{"app0 7", "app1 7", "app2 7"})
}

func readStore(ctx context.Context, path string) error {
	seen, err := New(path).Observe(ctx)
	if err != nil {
		return err
	}
	for _, item := range seen.on(Listed) {
		if !seen.IsWhole(item) {
			return fmt.Errorf("%s was seen listed, and not whole", item)
		}
		reader, err := OpenSource(item.Path, nil)
		if err == nil {
			err = errors.Join(readAll(reader), reader.Close())
		}
		if err != nil && !errors.Is(err, errGone) {
			return err
		}
	}
	return nil
}

func TestAWriterWaitsOnlyAsLongAsItMay(t *testing.T) {
	store := New(t.TempDir())
	first, err := store.Lock(t.Context())
	assert.NilError(t, err)
	defer first.Close()
	waiting, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = New(store.Path).Lock(waiting)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestWhatIsNoStoreIsRefused(t *testing.T) {
	for file, test := range map[string]struct{ text, problem string }{
		"blobs":    {"someone's", "is not a store"},
		markerFile: {`{"format": 2}`, "upgrade the collection"},
	} {
		path := t.TempDir()
		assert.NilError(t, os.WriteFile(filepath.Join(path, file), []byte(test.text), 0o600))
		_, err := New(path).Observe(t.Context())
		assert.ErrorContains(t, err, test.problem)
	}
}

// The sample has the package, so today's code must also find it by the name that format 1 gave it.
func TestFormat1StaysOpenAndOK(t *testing.T) {
	const sample = "testdata/format-1"
	seen := observe(t, sample)
	assert.DeepEqual(t, names(seen.Packages()), []string{"shop 1.0.0"})
	assert.Assert(t, cmp.Len(seen.Plan(adding(cargotest.New(t, "shop", "1.0.0", "a layer\n"))).Changes, 0))
	assertListedAreWhole(t, sample)

	text, err := os.ReadFile("testdata/holdings-format-1.txt")
	assert.NilError(t, err)
	held, err := cargo.ParseHoldings(text)
	assert.NilError(t, err)
	assert.DeepEqual(t, held, seen.Holdings())
}
