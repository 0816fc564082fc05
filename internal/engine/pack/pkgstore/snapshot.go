package pkgstore

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Item is an entry's file.
type Item struct {
	Path  string
	Shelf Shelf
	// Entry is nil if the file is damaged.
	Entry *cargo.Entry
	// isHeld says that a reader still uses an entry that was removed.
	isHeld bool
}

// String names it in a message.
func (i Item) String() string {
	if i.Entry == nil {
		return i.Path
	}
	return i.Entry.String()
}

// Snapshot is what a store holds.
type Snapshot struct {
	Exists bool
	// Untidy says that a run has left drafts, or is at work.
	Untidy bool

	store *Store
	// items are by path.
	items map[string]Item
	blobs map[cargo.Sum]proof
}

// Observe writes nothing, and needs no lock.
func (s *Store) Observe(ctx context.Context) (*Snapshot, error) {
	seen := &Snapshot{store: s, items: map[string]Item{}, blobs: map[cargo.Sum]proof{}}
	var err error
	if seen.Exists, err = s.exists(); err != nil || !seen.Exists {
		return seen, err
	}
	// In this order, an entry that a writer moves meanwhile is seen at least once, and a listed one has its blobs.
	for _, shelf := range []Shelf{Incomplete, Listed, removed} {
		if err := seen.readShelf(shelf); err != nil {
			return nil, err
		}
	}
	if err := seen.readBlobs(ctx); err != nil {
		return nil, err
	}
	maps.DeleteFunc(seen.items, func(path string, item Item) bool {
		if item.Shelf == Listed && seen.IsWhole(item) {
			return false
		}
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
	drafts, err := namesIn(s.path(draftFolder))
	seen.Untidy = len(drafts) > 0
	return seen, err
}

func (s *Snapshot) readShelf(shelf Shelf) error {
	paths, err := s.store.pathsOn(shelf)
	if err != nil {
		return err
	}
	for _, path := range paths {
		item := Item{Path: path, Shelf: shelf, isHeld: shelf == removed && isHeld(path)}
		text, err := cargo.ReadFile(path, cargo.MaxEntrySize)
		if err == nil {
			item.Entry, err = parseEntry(path, text)
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil && !errors.Is(err, errDamagedEntry) && !errors.Is(err, cargo.ErrTooLarge) {
			return err
		}
		s.items[path] = item
	}
	return nil
}

func (s *Snapshot) readBlobs(ctx context.Context) error {
	names, err := namesIn(s.store.path(blobFolder))
	if err != nil {
		return err
	}
	var sums []cargo.Sum
	for _, name := range names {
		if sum := cargo.Sum(name); sum.IsValid() {
			sums = append(sums, sum)
		}
	}
	if s.blobs, err = s.store.prove(ctx, sums); err != nil {
		return err
	}
	s.store.proofs.known = maps.Clone(s.blobs)
	return nil
}

func (s *Snapshot) clone() *Snapshot {
	own := *s
	own.items = maps.Clone(s.items)
	own.blobs = maps.Clone(s.blobs)
	return &own
}

func (s *Snapshot) has(blob cargo.Blob) bool {
	found := s.blobs[blob.Sum]
	return found.isSound && found.Size == blob.Size
}

// Lacking lists the blobs of an entry that are missing or damaged.
func (s *Snapshot) Lacking(entry *cargo.Entry) []cargo.Blob {
	return slices.DeleteFunc(entry.Blobs(), s.has)
}

// IsWhole reports whether an item has all its blobs.
func (s *Snapshot) IsWhole(item Item) bool {
	if item.Entry == nil {
		return false
	}
	for _, blob := range item.Entry.Files {
		if !s.has(blob) {
			return false
		}
	}
	return true
}

func (s *Snapshot) on(shelves ...Shelf) (items []Item) {
	for _, path := range slices.Sorted(maps.Keys(s.items)) {
		if slices.Contains(shelves, s.items[path].Shelf) {
			items = append(items, s.items[path])
		}
	}
	return items
}

// Packages lists what can be deployed, by name and then from the oldest build.
func (s *Snapshot) Packages() []Item {
	whole := slices.DeleteFunc(s.on(Listed), func(item Item) bool { return !s.IsWhole(item) })
	slices.SortStableFunc(whole, func(a, b Item) int { return a.Entry.Compare(b.Entry.Label) })
	return whole
}

// Unusable lists what has not arrived whole, or has been damaged since.
func (s *Snapshot) Unusable() []Item {
	return slices.DeleteFunc(s.on(Listed, Incomplete), func(item Item) bool {
		return item.Shelf == Listed && s.IsWhole(item)
	})
}

// Holdings are the sound blobs and entries, less what is kept only until a reader has finished.
func (s *Snapshot) Holdings() cargo.Holdings {
	held := cargo.Holdings{}
	for sum, found := range s.blobs {
		if found.isSound {
			held[sum] = true
		}
	}
	used := s.usedBy(Listed, Incomplete)
	for sum := range s.usedBy(removed) {
		if !used[sum] {
			delete(held, sum)
		}
	}
	for _, item := range s.items {
		if item.Entry != nil && item.Shelf != removed {
			held[item.Entry.Blob().Sum] = true
		}
	}
	return held
}

func (s *Snapshot) usedBy(shelves ...Shelf) map[cargo.Sum]bool {
	used := map[cargo.Sum]bool{}
	for _, item := range s.items {
		if item.Entry == nil || !slices.Contains(shelves, item.Shelf) {
			continue
		}
		for _, blob := range item.Entry.Files {
			used[blob.Sum] = true
		}
	}
	return used
}

// Size is the room that the blobs take.
func (s *Snapshot) Size() (total int64) {
	for _, found := range s.blobs {
		total += found.Size
	}
	return total
}
