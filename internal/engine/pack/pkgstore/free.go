package pkgstore

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

// Selector names packages by each of its fields that is set. With none, it names nothing.
type Selector struct {
	Name, Version, Architecture string
	Identity                    cargo.Sum
	// Source is compared by its file's name, which has the entry's sum.
	Source string
}

func (s Selector) matches(label cargo.Label, path string) bool {
	fits := func(wanted, actual string) bool { return wanted == "" || wanted == actual }
	return s != Selector{} && fits(s.Name, label.Name) && fits(s.Version, label.Version) &&
		fits(s.Architecture, label.Architecture) && fits(string(s.Identity), string(label.Identity)) &&
		(s.Source == "" || filepath.Base(s.Source) == filepath.Base(path))
}

func (r *run) removes(label cargo.Label, path string) bool {
	return slices.ContainsFunc(r.Remove, func(s Selector) bool { return s.matches(label, path) })
}

func (r *run) removesItem(item Item) bool {
	if item.Entry == nil {
		return r.removes(cargo.Label{}, item.Path)
	}
	return r.removes(item.Entry.Label, item.Path)
}

// keptLabels are those that count as versions: a package that cannot be deployed never displaces one that can.
func (r *run) keptLabels() (labels []cargo.Label) {
	for _, item := range r.After.Packages() {
		if !r.removesItem(item) {
			labels = append(labels, item.Entry.Label)
		}
	}
	return labels
}

// free takes the entries off the list, and then deletes every blob that no entry has.
// So it also finishes for a run that was killed between the two.
func (r *run) free() error {
	isOutdated := outdated(r.keptLabels(), r.KeepVersions)
	for _, item := range r.After.on(Listed, Incomplete) {
		why := "remove names it"
		if !r.removesItem(item) {
			if item.Entry == nil || !isOutdated(item.Entry.Label) {
				continue
			}
			why = "it is older than those that keep_versions keeps"
		}
		unlisted, err := r.hands.unlist(item)
		if err != nil {
			return err
		}
		delete(r.After.items, item.Path)
		r.After.items[unlisted.Path] = unlisted
		r.Removed++
		r.change("removed", "%s goes, as %s", item, why)
	}
	if err := r.hands.settle(); err != nil {
		return err
	}
	return r.sweep()
}

func (r *run) sweep() error {
	count := 0
	defer func() {
		if count > 0 {
			r.change("unused", "no package uses %s in %s", cargo.Bytes(r.Freed), files(count))
		}
	}()
	for _, item := range r.After.on(removed) {
		if item.isHeld {
			r.warn("a running task still reads %s, so the next run with remove or keep_versions frees its space", item)
			continue
		}
		if err := r.hands.delete(item.Path); err != nil {
			return err
		}
		delete(r.After.items, item.Path)
		count++
	}
	for _, item := range r.After.on(Listed, Incomplete, removed) {
		if item.Entry == nil {
			r.warn("no space is freed, as %s is damaged, and any blob may be its own", item)
			return nil
		}
	}
	used := r.After.usedBy(Listed, Incomplete, removed)
	for _, sum := range slices.Sorted(maps.Keys(r.After.blobs)) {
		if used[sum] {
			continue
		}
		if err := r.hands.delete(r.After.store.BlobPath(sum)); err != nil {
			return err
		}
		r.Freed += r.After.blobs[sum].Size
		count++
		delete(r.After.blobs, sum)
	}
	return nil
}

// line is the packages that are versions of each other.
type line struct {
	kind                       cargo.Kind
	name, architecture, flavor string
}

func lineOf(label cargo.Label) line {
	return line{label.Kind, label.Name, label.Architecture, label.Flavor}
}

// versionOf makes each build of a package with no version a version of its own.
func versionOf(label cargo.Label) string { return cmp.Or(label.Version, "built "+label.Built) }

// outdated is superseded, but for the bases of the differential packages that stay.
func outdated(rivals []cargo.Label, keep int) func(cargo.Label) bool {
	isSuperseded := superseded(rivals, keep)
	type version struct {
		line
		name string
	}
	bases := map[version]bool{}
	isOutdated := func(label cargo.Label) bool {
		return isSuperseded(label) && !bases[version{lineOf(label), label.Version}]
	}
	for known := -1; known < len(bases); {
		known = len(bases)
		for _, label := range rivals {
			if label.Base != "" && !isOutdated(label) {
				bases[version{lineOf(label), label.Base}] = true
			}
		}
	}
	return isOutdated
}

// superseded returns a test for whether a package has at least keep newer versions among the rivals.
func superseded(rivals []cargo.Label, keep int) func(cargo.Label) bool {
	// built holds the time of each version's latest build.
	built := map[line]map[string]string{}
	for _, label := range rivals {
		if built[lineOf(label)] == nil {
			built[lineOf(label)] = map[string]string{}
		}
		times := built[lineOf(label)]
		times[versionOf(label)] = max(times[versionOf(label)], label.Built)
	}
	orders := map[line]func(a, b release) int{}
	oldestKept := map[line]release{}
	for key, times := range built {
		if keep == 0 || len(times) < keep {
			continue
		}
		var releases []release
		for version, time := range times {
			releases = append(releases, newRelease(version, time))
		}
		orders[key] = byTime
		if !slices.ContainsFunc(releases, func(r release) bool { return r.number == nil }) {
			orders[key] = byNumber
		}
		slices.SortFunc(releases, orders[key])
		oldestKept[key] = releases[len(releases)-keep]
	}
	return func(label cargo.Label) bool {
		key, version := lineOf(label), versionOf(label)
		own := newRelease(version, cmp.Or(built[key][version], label.Built))
		return orders[key] != nil && orders[key](own, oldestKept[key]) < 0
	}
}

type release struct {
	built string
	// number is nil for a version that is not semantic.
	number *semver.Version
}

func newRelease(version, built string) release {
	number, _ := semver.NewVersion(version)
	return release{built, number}
}

// byTime leaves two versions equal, and so keeps both, if nothing says which is the newer.
func byTime(a, b release) int { return cmp.Compare(a.built, b.built) }

func byNumber(a, b release) int {
	if a.number == nil || b.number == nil {
		return byTime(a, b)
	}
	return cmp.Or(a.number.Compare(b.number), byTime(a, b))
}
