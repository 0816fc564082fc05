package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// signatureTag starts the tags under which cosign keeps an image's signatures, attestations and SBOMs.
var signatureTag = regexp.MustCompile(`^sha256-([0-9a-f]{64})\b`)

// repository is one that is being judged. Manifests are named by their digests.
type repository struct {
	artifact.Repository
	path   string
	claims *claims

	tags map[string][]string
	// leaders has, for a manifest, those that it follows: the indexes that list it, and the image that it signs.
	leaders, followers map[string][]string
	// going has the manifests that may go, each with the tags that may go with it.
	going map[string][]string
}

// judge first finds all that may go, and then takes back whatever anything that stays needs.
func judge(path string, held artifact.Repository, c *claims) []Deletion {
	r := &repository{
		Repository: held, path: path, claims: c,
		tags: map[string][]string{}, leaders: map[string][]string{},
		followers: map[string][]string{}, going: map[string][]string{},
	}
	r.link()
	for _, image := range slices.Concat(c.dropped[path], c.unfinished[path]) {
		if digest := digestOf(image, held); digest != "" {
			r.release(digest, image.Tags)
		}
	}
	needed := r.needed()
	for digest := range r.Manifests {
		if _, isGoing := r.going[digest]; !isGoing || needed[digest] || r.isClaimed(digest) {
			r.retain(digest)
		}
	}
	return r.deletions()
}

// digestOf finds the manifest that was pushed as an image, or "" if the repository lacks it.
func digestOf(image imagelist.Image, held artifact.Repository) string {
	if image.Digest == "" && len(image.Tags) > 0 {
		return held.Tags[image.Tags[0]]
	}
	if _, isHeld := held.Manifests[image.Digest]; isHeld {
		return image.Digest
	}
	return ""
}

func (r *repository) link() {
	follow := func(leader, follower string) {
		_, hasLeader := r.Manifests[leader]
		if _, hasFollower := r.Manifests[follower]; hasLeader && hasFollower {
			r.leaders[follower] = append(r.leaders[follower], leader)
			r.followers[leader] = append(r.followers[leader], follower)
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(r.Tags)) {
		r.tags[r.Tags[tag]] = append(r.tags[r.Tags[tag]], tag)
		follow(signedBy(tag), r.Tags[tag])
	}
	for _, digest := range slices.Sorted(maps.Keys(r.Manifests)) {
		for _, child := range r.Manifests[digest].Children {
			follow(digest, child)
		}
	}
}

// signedBy returns the digest of the image that a tag's manifest signs, or "".
func signedBy(tag string) string {
	if match := signatureTag.FindStringSubmatch(tag); match != nil {
		return "sha256:" + match[1]
	}
	return ""
}

// release lets a manifest go, with all that follows it.
func (r *repository) release(digest string, tags []string) {
	_, wasGoing := r.going[digest]
	r.going[digest] = append(r.going[digest], tags...)
	if wasGoing {
		return
	}
	for _, follower := range r.followers[digest] {
		r.release(follower,
			slices.DeleteFunc(slices.Clone(r.tags[follower]), func(tag string) bool { return signedBy(tag) != digest }))
	}
}

// retain keeps a manifest, with all that follows it.
func (r *repository) retain(digest string) {
	delete(r.going, digest)
	for _, follower := range r.followers[digest] {
		if _, isGoing := r.going[follower]; isGoing {
			r.retain(follower)
		}
	}
}

// needed has the manifests of the images that stay: the one that was pushed, and the one that a pod would pull now.
func (r *repository) needed() map[string]bool {
	needed := map[string]bool{}
	for _, image := range r.claims.kept[r.path] {
		needed[image.Digest], needed[r.pulledAs(image)] = true, true
	}
	return needed
}

// pulledAs goes by the plain tag only where the checksum tag is missing, since it may hold another registry's image.
func (r *repository) pulledAs(image imagelist.Image) (digest string) {
	for _, tag := range image.Tags {
		digest = cmp.Or(digest, r.Tags[tag])
	}
	return digest
}

// isClaimed says that a manifest has a tag that someone else gave it, matches a pattern, or is in
// use by its digest or a part's.
func (r *repository) isClaimed(digest string) bool {
	manifest := r.Manifests[digest]
	return slices.ContainsFunc(r.tags[digest], func(tag string) bool {
		return !slices.Contains(r.going[digest], tag)
	}) ||
		r.claims.matches(imagelist.Image{Repository: r.path, Tags: r.tags[digest], Digest: digest}) ||
		slices.ContainsFunc(slices.AppendSeq(append([]string{digest}, manifest.Children...), maps.Keys(manifest.Blobs)),
			func(part string) bool { return r.claims.digests[part] })
}

// deletions puts each manifest after those that it follows.
func (r *repository) deletions() (ordered []Deletion) {
	listed := map[string]bool{}
	var list func(digest string)
	list = func(digest string) {
		if listed[digest] {
			return
		}
		listed[digest] = true
		for _, leader := range r.leaders[digest] {
			list(leader)
		}
		ordered = append(ordered, Deletion{
			Repository: r.path, Digest: digest, Tags: r.tags[digest], Names: r.names(digest), Heirs: r.heirs(digest),
		})
	}
	for _, digest := range slices.Sorted(maps.Keys(r.going)) {
		list(digest)
	}
	return ordered
}

func (r *repository) names(digest string) (names []string) {
	for _, image := range r.claims.dropped[r.path] {
		if digestOf(image, r.Repository) != digest {
			continue
		}
		if r.Tags[image.Tags[0]] == digest {
			names = append(names, image.Reference)
		} else {
			names = append(names, image.Reference+"@"+digest)
		}
	}
	switch {
	case len(names) > 0:
		return slices.Compact(slices.Sorted(slices.Values(names)))
	case len(r.tags[digest]) > 0:
		return []string{r.path + ":" + r.tags[digest][0]}
	case len(r.leaders[digest]) == 0:
		return []string{r.path + "@" + digest}
	}
	return nil
}

func (r *repository) heirs(digest string) (heirs map[string]string) {
	for _, image := range r.claims.kept[r.path] {
		if len(image.Tags) > 1 && r.Tags[image.Tags[1]] == digest {
			if heirs == nil {
				heirs = map[string]string{}
			}
			heirs[image.Tags[1]] = r.pulledAs(image)
		}
	}
	return heirs
}
