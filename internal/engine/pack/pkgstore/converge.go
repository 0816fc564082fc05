package pkgstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// shownInAMessage bounds a list of packages.
const shownInAMessage = 50

// Accept has the last word on a package whose blobs have all arrived. It can read it at that source.
type Accept func(source string, entry *cargo.Entry) error

// Request is what a task wants of a store.
type Request struct {
	Add []cargo.Source
	// Unreadable is why a source is not in Add. Like any failure, it keeps everything from being removed.
	Unreadable error
	Remove     []Selector
	// KeepVersions is 0 to keep all.
	KeepVersions int
	Accept       Accept
}

// Change is one thing that a run does.
type Change struct{ Reason, Detail string }

// Outcome is what a run has done, or would do.
type Outcome struct {
	After   *Snapshot
	Changes []Change
	// Added and Removed count packages, and Stored and Freed bytes.
	Added, Removed int
	Stored, Freed  int64
	Warnings       []string
	// Failure does not undo the changes.
	Failure error
}

// Plan is pure. It takes every blob that a source offers for sound.
func (s *Snapshot) Plan(request Request) Outcome {
	return converge(context.Background(), s, request, foresight{}, nil)
}

// Rehearse writes nothing, and finds the damage that Apply would.
func (s *Snapshot) Rehearse(ctx context.Context, request Request) Outcome {
	return converge(ctx, s, request, rehearsal{path: s.store.Path}, s.store.Report)
}

// Apply needs a snapshot that was taken under the lock.
func (w *Writer) Apply(ctx context.Context, seen *Snapshot, request Request) Outcome {
	return converge(ctx, seen, request, w, w.store.Report)
}

type run struct {
	Request
	Outcome
	hands  hands
	report cargo.Report
	// faults are the sources', and fail the run only if no other source makes up for them.
	faults []error
}

func converge(ctx context.Context, seen *Snapshot, request Request, with hands, report cargo.Report) Outcome {
	r := &run{Request: request, Outcome: Outcome{After: seen.clone()}, hands: with, report: report}
	r.Failure = errors.Join(request.Unreadable, r.add(ctx))
	if len(r.Remove) > 0 || r.KeepVersions > 0 {
		if r.Failure == nil {
			r.Failure = r.free()
		} else {
			r.Failure = fmt.Errorf("%w\nNothing is removed while something cannot be added", r.Failure)
		}
	}
	return r.Outcome
}

func (r *run) change(reason, format string, args ...any) {
	r.Changes = append(r.Changes, Change{reason, fmt.Sprintf(format, args...)})
}

func (r *run) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *run) add(ctx context.Context) error {
	if !r.After.Exists {
		if err := r.hands.create(); err != nil {
			return err
		}
		r.After.Exists = true
		r.change("missing", "the store %s does not exist", r.After.store.Path)
	}
	wanted := r.wanted()
	wasWhole := map[string]bool{}
	for _, item := range r.After.Packages() {
		wasWhole[item.Path] = true
	}
	noted, err := r.note(wanted)
	if err == nil {
		err = r.fetch(ctx, wanted)
	}
	// What is whole is listed even on a full disk.
	err = errors.Join(err, r.list(ctx))
	for _, item := range r.After.Packages() {
		if !wasWhole[item.Path] {
			r.Added++
			r.change("added", "%s is not in the store", item)
		}
	}
	for _, item := range noted {
		if _, isIncomplete := r.After.items[item.Path]; isIncomplete {
			r.change("incomplete", "%s is noted, and appears once the rest of it arrives", item)
		}
	}
	if err != nil {
		return err
	}
	return r.judge(wanted)
}

// wanted leaves out the offers that the same task would remove, since it could otherwise never be ok.
func (r *run) wanted() (wanted []cargo.Offer) {
	at := map[cargo.Sum]int{}
	var offers []cargo.Offer
	for _, source := range r.Add {
		for _, offer := range source.Offers {
			if i, isKnown := at[offer.Sum]; !isKnown {
				at[offer.Sum] = len(offers)
				offers = append(offers, offer)
			} else if offers[i].Entry == nil && offer.Entry != nil {
				offers[i] = offer
			}
		}
	}
	rivals := r.keptLabels()
	for _, offer := range offers {
		if !r.removes(offer.Label, r.pathOf(Listed, offer)) {
			rivals = append(rivals, offer.Label)
		}
	}
	isOutdated := outdated(rivals, r.KeepVersions)
	for _, offer := range offers {
		switch {
		case r.removes(offer.Label, r.pathOf(Listed, offer)):
			r.warn("%s is not added, as remove names it", offer.Label)
		case isOutdated(offer.Label):
			r.warn("%s is not added, as it is older than those that keep_versions keeps", offer.Label)
		default:
			wanted = append(wanted, offer)
		}
	}
	return wanted
}

func (r *run) pathOf(shelf Shelf, offer cargo.Offer) string {
	return r.After.store.path(string(shelf), fileName(offer.Label, offer.Sum))
}

// itemOf has no Entry if the store has none for the offer.
func (r *run) itemOf(offer cargo.Offer) Item {
	if item := r.After.items[r.pathOf(Listed, offer)]; item.Entry != nil {
		return item
	}
	return r.After.items[r.pathOf(Incomplete, offer)]
}

// note comes before the blobs, so that no later removal takes them for unused.
func (r *run) note(wanted []cargo.Offer) (noted []Item, _ error) {
	for _, offer := range wanted {
		if offer.Entry == nil || r.itemOf(offer).Entry != nil {
			continue
		}
		item := Item{Path: r.pathOf(Incomplete, offer), Shelf: Incomplete, Entry: offer.Entry}
		if err := r.hands.note(item); err != nil {
			return noted, err
		}
		r.After.items[item.Path] = item
		noted = append(noted, item)
	}
	return noted, nil
}

// needed is what any package of the store lacks, whichever source it came from.
func (r *run) needed(wanted []cargo.Offer) map[cargo.Blob]bool {
	needed := map[cargo.Blob]bool{}
	for _, item := range r.After.Unusable() {
		if item.Entry != nil && !r.removesItem(item) {
			for _, blob := range r.After.Lacking(item.Entry) {
				needed[blob] = true
			}
		}
	}
	// Without its entry, any blob of its shipment may be a package's. Taking all keeps the next shipment small.
	unknown := map[cargo.Sum]bool{}
	for _, offer := range wanted {
		unknown[offer.Sum] = r.itemOf(offer).Entry == nil
	}
	for _, source := range r.Add {
		if slices.ContainsFunc(source.Offers, func(offer cargo.Offer) bool { return unknown[offer.Sum] }) {
			for _, blob := range source.Blobs {
				needed[blob] = !r.After.has(blob)
			}
		}
	}
	return needed
}

func (r *run) fetch(ctx context.Context, wanted []cargo.Offer) error {
	needed := r.needed(wanted)
	neededFrom := func(source cargo.Source) []cargo.Blob {
		return slices.DeleteFunc(slices.Clone(source.Blobs), func(blob cargo.Blob) bool { return !needed[blob] })
	}
	var total int64
	counted := map[cargo.Blob]bool{}
	for _, source := range r.Add {
		for _, blob := range neededFrom(source) {
			if !counted[blob] {
				counted[blob] = true
				total += blob.Size
			}
		}
	}
	if err := r.hands.checkRoom(total); err != nil {
		return err
	}
	progress := r.report.Start("importing", total)
	count := 0
	defer func() {
		if count > 0 {
			r.change("content", "the store lacks %s in %s", cargo.Bytes(r.Stored), files(count))
		}
	}()
	for _, source := range r.Add {
		blobs := neededFrom(source)
		if len(blobs) == 0 {
			continue
		}
		err := r.hands.fetch(ctx, source, blobs, progress, func(blob cargo.Blob) {
			delete(needed, blob)
			r.After.blobs[blob.Sum] = proof{cargo.Stamp{Size: blob.Size}, true}
			r.Stored += blob.Size
			count++
		})
		if cargo.IsWriteError(err) || ctx.Err() != nil {
			return errors.Join(err, context.Cause(ctx))
		} else if err != nil {
			r.faults = append(r.faults, err)
		}
	}
	return nil
}

// list also takes what an earlier run has noted, so that the order of imports does not matter.
func (r *run) list(ctx context.Context) (problems error) {
	isListing := false
	for _, item := range r.After.on(Incomplete) {
		if !r.After.IsWhole(item) || r.removesItem(item) || ctx.Err() != nil {
			continue
		}
		listed := Item{Path: r.After.store.Source(item.Entry), Shelf: Listed, Entry: item.Entry}
		switch err := r.hands.list(item, listed.Path, r.Accept); {
		case cargo.IsWriteError(err) || ctx.Err() != nil:
			return errors.Join(problems, err, context.Cause(ctx))
		case err != nil:
			problems = errors.Join(problems, fmt.Errorf("%s is refused: %w", item, err), r.hands.delete(item.Path))
		default:
			r.After.items[listed.Path] = listed
			isListing = true
		}
		delete(r.After.items, item.Path)
	}
	if isListing {
		problems = errors.Join(problems, r.hands.settle())
	}
	return errors.Join(problems, context.Cause(ctx))
}

// judge fails for the task's own packages that are not whole.
func (r *run) judge(wanted []cargo.Offer) error {
	var lacking []string
	for _, offer := range wanted {
		switch item := r.itemOf(offer); {
		case item.Entry == nil:
			lacking = append(lacking, offer.String()+" lacks its list of files")
			r.faults = append(r.faults, offer.Fault)
		case !r.After.IsWhole(item):
			blobs := r.After.Lacking(item.Entry)
			lacking = append(lacking,
				fmt.Sprintf("%s lacks %s in %s", item, cargo.Bytes(cargo.Total(blobs)), files(len(blobs))))
		}
	}
	faults := distinctLines(errors.Join(r.faults...))
	if len(lacking) == 0 {
		r.Warnings = append(r.Warnings, faults...)
		return nil
	}
	cure := "The shipment leans on content that this store does not have. Add the earlier shipment too, " +
		"or have a new one made for this store's holdings, which holdings_dest writes"
	if len(faults) > 0 {
		cure = strings.Join(phrase.Abridge(faults, shownInAMessage), "\n") + "\nAll that was sound is kept, " +
			"so a new shipment for this store's holdings, which holdings_dest writes, would carry only the rest"
	}
	return fmt.Errorf("not everything could be added:\n- %s\n%s",
		strings.Join(phrase.Abridge(lacking, shownInAMessage), "\n- "), cure)
}

// distinctLines names a volume once, however many blobs it has spoilt.
func distinctLines(err error) []string {
	if err == nil {
		return nil
	}
	return slices.Compact(slices.Sorted(strings.SplitSeq(err.Error(), "\n")))
}

func files(count int) string {
	if count == 1 {
		return "1 file"
	}
	return fmt.Sprintf("%d files", count)
}
