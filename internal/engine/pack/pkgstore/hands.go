package pkgstore

import (
	"context"
	"io"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// hands are every write to a store. A plan, check mode and a real run take the same steps, each with its own hands.
type hands interface {
	create() error
	checkRoom(size int64) error
	// note keeps an entry as incomplete.
	note(item Item) error
	fetch(ctx context.Context, from cargo.Source, blobs []cargo.Blob, at *cargo.Progress, got func(cargo.Blob)) error
	list(item Item, as string, accept Accept) error
	unlist(item Item) (Item, error)
	// settle puts the list on the disk, before any blob is deleted on the strength of it.
	settle() error
	delete(path string) error
}

// foresight touches nothing, and expects all to go well.
type foresight struct{}

func (foresight) create() error                   { return nil }
func (foresight) checkRoom(int64) error           { return nil }
func (foresight) note(Item) error                 { return nil }
func (foresight) list(Item, string, Accept) error { return nil }
func (foresight) settle() error                   { return nil }
func (foresight) delete(string) error             { return nil }

func (foresight) unlist(item Item) (Item, error) {
	item.Shelf = removed
	return item, nil
}

func (foresight) fetch(
	_ context.Context, _ cargo.Source, blobs []cargo.Blob, _ *cargo.Progress, got func(cargo.Blob),
) error {
	for _, blob := range blobs {
		got(blob)
	}
	return nil
}

// rehearsal writes nothing, but reads what a real run would, short of downloading it.
type rehearsal struct {
	foresight
	path string
}

func (r rehearsal) checkRoom(size int64) error { return cargo.CheckRoom(r.path, size) }

func (r rehearsal) fetch(
	ctx context.Context, from cargo.Source, blobs []cargo.Blob, progress *cargo.Progress, got func(cargo.Blob),
) error {
	if from.Probe != nil {
		if err := from.Probe(ctx, blobs); err != nil {
			return err
		}
		return r.foresight.fetch(ctx, from, blobs, progress, got)
	}
	return from.Supply(ctx, blobs, func(blob cargo.Blob, content io.Reader) error {
		err := blob.Copy(ctx, progress, content)
		if err == nil {
			got(blob)
		}
		return err
	})
}
