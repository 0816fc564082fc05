package inventory

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
)

// grouped is an image, with what it takes to judge it.
type grouped struct {
	Image
	// digests are all by which it is known.
	digests      []string
	isInRegistry bool
	// isOfBase says that a differential package deployed it.
	isOfBase bool
}

// group makes one image of the uses that have one name and one digest.
func (f *facts) group(uses []*use) (images []*grouped) {
	type key struct{ reference, digest string }
	byImage := map[key][]*use{}
	digestOf := digestFinder(uses)
	for _, u := range uses {
		at := key{u.original.Reference, digestOf(u)}
		byImage[at] = append(byImage[at], u)
	}
	for at, shared := range byImage {
		image := &grouped{Image: Image{Reference: at.reference, Digest: at.digest, Workloads: workloadsOf(shared)}}
		for _, u := range shared {
			image.digests = distinct.Append(image.digests, at.digest, u.original.Digest)
			image.Running = image.Running || u.runningPod != ""
			image.isInRegistry = image.isInRegistry || f.isInRegistry(u.pulled)
			image.isOfBase = image.isOfBase || slices.Contains(f.differentials, u.deployedBy)
		}
		image.Packages = f.packagesOf(image, shared)
		images = append(images, image)
	}
	slices.SortFunc(images, func(a, b *grouped) int {
		return cmp.Or(cmp.Compare(a.Reference, b.Reference), cmp.Compare(a.Digest, b.Digest))
	})
	return images
}

// digestFinder gives a template, or a pod that has yet to pull, the digest that its workload's pods run.
// With none running, it gets what a new pod would, or else what the last one had.
func digestFinder(uses []*use) func(*use) string {
	type key struct {
		owner
		reference string
	}
	running, ended := map[key]string{}, map[key]string{}
	for _, u := range uses {
		at := key{u.owner, u.original.Reference}
		ended[at] = cmp.Or(u.reported, ended[at])
		if u.runningPod != "" {
			running[at] = cmp.Or(u.reported, running[at])
		}
	}
	return func(u *use) string {
		at := key{u.owner, u.original.Reference}
		return cmp.Or(u.reported, running[at], u.expected, ended[at])
	}
}

func workloadsOf(uses []*use) []Workload {
	containers, pods := map[owner][]string{}, map[owner][]string{}
	for _, u := range uses {
		containers[u.owner] = distinct.Append(containers[u.owner], u.container)
		pods[u.owner] = distinct.Append(pods[u.owner], u.runningPod)
	}
	var all []Workload
	for top, names := range containers {
		slices.Sort(names)
		all = append(all, Workload{top.kind, top.namespace, top.name, names, len(pods[top])})
	}
	slices.SortFunc(all, func(a, b Workload) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return all
}

// packagesOf names an earlier version's package only if no deployed one has the image.
func (f *facts) packagesOf(image *grouped, uses []*use) []string {
	// A node may report another repository's digest for the same content, which then proves nothing.
	isSure := image.Digest != "" &&
		slices.ContainsFunc(uses, func(u *use) bool { return u.isExact || u.reported == "" })
	isCurrent := map[string]bool{}
	for _, known := range f.brought[uses[0].original.Path] {
		isSame := slices.Contains(image.digests, known.Digest)
		if isSame || (known.Reference == image.Reference && (known.Digest == "" || !isSure)) {
			isCurrent[known.by] = isCurrent[known.by] || known.isCurrent
		}
	}
	if slices.Contains(slices.Collect(maps.Values(isCurrent)), true) {
		maps.DeleteFunc(isCurrent, func(_ string, is bool) bool { return !is })
	}
	if len(isCurrent) > 0 {
		return slices.Sorted(maps.Keys(isCurrent))
	}
	// After a deploy by zarf's command line, no record names the images of a differential package's base.
	var names []string
	for _, u := range uses {
		if f.isInRegistry(u.pulled) && slices.Contains(f.differentials, u.deployedBy) {
			names = distinct.Append(names, u.deployedBy)
		}
	}
	slices.Sort(names)
	return names
}
