package plan

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// sort splits a package's images into those that it needs with that many versions kept, and the rest.
func (p Package) sort(count int) (needed, spare []imagelist.Image) {
	if p.Record != nil {
		needed = imagelist.Recorded(p.Record)
	}
	keptVersions := p.keptVersions(count)
	for at, version := range p.ImageList.Versions {
		if keptVersions[at] {
			needed = append(needed, restorable(p.Points, version, count)...)
			for _, points := range p.StackPoints {
				needed = append(needed, restorable(points, version, count)...)
			}
		}
		for _, image := range version.Images {
			isPinned := len(image.Tags) == 0
			if isPinned || p.ImageList.Mirrored || (keptVersions[at] && !image.Replaced) {
				needed = append(needed, image)
			} else {
				spare = append(spare, image)
			}
		}
	}
	return needed, spare
}

// beingDeployed lists what a run that is under way may need, for a cluster whose runs do not wait for this prune.
func (p Package) beingDeployed() (images []imagelist.Image) {
	isUnfinished := p.Receipts != nil && p.Unfinished()
	for _, version := range p.ImageList.Versions {
		if isUnfinished || (p.Record == nil && !version.Deployed) {
			images = append(images, version.Images...)
		}
	}
	return images
}

// keptVersions has the places, in the list, of the versions whose images stay. A removed package has none.
func (p Package) keptVersions(count int) map[int]bool {
	kept := map[int]bool{}
	if p.Record == nil {
		return kept
	}
	for _, points := range p.StackPoints {
		p.keepForStack(kept, points, count)
	}
	for at, version := range slices.Backward(p.ImageList.Versions) {
		if version.Deployed {
			count--
		}
		if version.Is(p.Record.Data) || (version.Deployed && count >= 0) {
			p.keepWithBase(kept, at)
		}
	}
	return kept
}

// keepForStack keeps the versions of a stack's last runs, which deploys outside the stack must not push out.
// The running version counts as one of them.
func (p Package) keepForStack(kept map[int]bool, points []*history.Point, count int) {
	counted := map[int]bool{}
	for _, point := range slices.Concat([]*history.Point{{Record: p.Record}}, points) {
		at := slices.IndexFunc(p.ImageList.Versions, func(v imagelist.Version) bool { return v.Is(point.Record.Data) })
		// A version whose deploy has only failed stays, and is not counted.
		if at >= 0 && p.ImageList.Versions[at].Deployed && len(counted) < count {
			counted[at] = true
			p.keepWithBase(kept, at)
		}
	}
}

func (p Package) keepWithBase(kept map[int]bool, at int) {
	base, wasKept := p.ImageList.Versions[at].Base, kept[at]
	kept[at] = true
	if wasKept || base == "" {
		return
	}
	place := slices.IndexFunc(p.ImageList.Versions,
		func(v imagelist.Version) bool { return v.Version == base })
	if place >= 0 {
		p.keepWithBase(kept, place)
		return
	}
	// The images that it leaves to its base may have come with any other version.
	for other := range p.ImageList.Versions {
		kept[other] = true
	}
}

// restorable lists what a rollback to one of a version's last builds needs. The list cannot say: it has no digests
// for a deploy that it has learnt from zarf's record, and does not know which builds succeeded.
func restorable(points []*history.Point, version imagelist.Version, count int) (images []imagelist.Image) {
	var builds []string
	for _, point := range points {
		if !version.Is(point.Record.Data) {
			continue
		}
		if build := point.Record.Data.Metadata.AggregateChecksum; !slices.Contains(builds, build) {
			if len(builds) == count {
				continue
			}
			builds = append(builds, build)
		}
		for _, reference := range slices.Sorted(maps.Keys(point.Images)) {
			if image, err := imagelist.Locate(reference, point.Images[reference]); err == nil {
				images = append(images, image)
			}
		}
	}
	return images
}
