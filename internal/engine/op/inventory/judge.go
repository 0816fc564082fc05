package inventory

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
)

// Status is the answer for an image, or for a cluster.
type Status string

// The answers.
const (
	Found   Status = "found"
	Unknown Status = "unknown"
	Clean   Status = "clean"
	// Described is an image that has an SBOM, when nothing is asked.
	Described Status = "described"
)

// Answer is clean only if every image is.
func Answer(images []Image) Status {
	answer := Clean
	for _, image := range images {
		if image.Status == Found {
			return Found
		}
		if image.Status != Clean {
			answer = Unknown
		}
	}
	return answer
}

// References lists, once each, those of the images that have a status.
func References(images []Image, status Status) (references []string) {
	for _, image := range images {
		if image.Status == status {
			references = distinct.Append(references, image.Reference)
		}
	}
	return references
}

func (g *grouped) judge(request Request, described sbom.Description, address string) {
	g.SBOMs = described.Sources
	var doubts []string
	for _, asked := range request.Find {
		if asked.library == nil {
			doubts = distinct.Append(doubts, g.matchPattern(asked.text, address))
		}
	}
	for _, hit := range described.Hits {
		if hit.Doubt == "" {
			g.addMatch(hit)
		} else {
			doubts = distinct.Append(doubts,
				fmt.Sprintf("It holds %s, and %s. Look at it by hand.", hit.Name, hit.Doubt))
		}
	}
	needsSBOM := request.Find.NeedsSBOMs() || (len(request.Find) == 0 && request.AddSBOMs != nil)
	if needsSBOM && !described.Whole {
		doubts = append(doubts, g.whyUndescribed())
	}
	switch {
	case len(g.Matches) > 0:
		g.Status = Found
	case len(doubts) > 0:
		g.Status, g.Reason = Unknown, strings.Join(doubts, " ")
	case len(request.Find) > 0:
		g.Status = Clean
	case needsSBOM:
		g.Status = Described
	}
}

// addMatch joins what several SBOMs, or several platforms', say of one library.
func (g *grouped) addMatch(hit sbom.Hit) {
	at := slices.IndexFunc(g.Matches, func(m Match) bool { return m.Find == hit.Query && m.PURL == hit.PURL })
	if at < 0 {
		at = len(g.Matches)
		g.Matches = append(g.Matches, Match{Find: hit.Query, Name: hit.Name, Version: hit.Version, PURL: hit.PURL})
	}
	g.Matches[at].Paths = distinct.Append(g.Matches[at].Paths, hit.Paths...)
}

var (
	tagOrDigest    = regexp.MustCompile(`(:[^/@]*)?(@.*)?$`)
	checksumSuffix = regexp.MustCompile(`-zarf-\d+$`)
	bareDigest     = regexp.MustCompile(`^[0-9a-f]{12,64}$`)
	endsInDigest   = regexp.MustCompile(`(^|@)sha256:[0-9a-f]+$`)
)

// widenDigest takes a digest as container tools print it, which may be cut short or lack its algorithm.
func widenDigest(pattern string) string {
	if bareDigest.MatchString(pattern) {
		pattern = "sha256:" + pattern
	}
	if endsInDigest.MatchString(pattern) {
		pattern += "*"
	}
	if strings.HasPrefix(pattern, "sha256:") {
		return "*@" + pattern
	}
	return pattern
}

// matchPattern returns a doubt if the pattern asks for a host, a tag or a digest that the image does not tell.
func (g *grouped) matchPattern(asked, address string) (doubt string) {
	pattern, parsed := widenDigest(asked), parse(g.Reference)
	image := imagelist.Image{Reference: g.Reference, Repository: cmp.Or(parsed.Path, g.Reference)}
	image.Tags = distinct.Append(nil, parsed.Tag, checksumSuffix.ReplaceAllString(parsed.Tag, ""))
	for _, digest := range append([]string{""}, g.digests...) {
		image.Digest = digest
		if image.Fits(pattern, address) {
			g.Matches = append(g.Matches, Match{Find: asked})
			return ""
		}
	}
	name := tagOrDigest.ReplaceAllString(pattern, "")
	asksDigest := strings.Contains(pattern, "sha256:")
	host, belowHost, hasPath := strings.Cut(pattern, "/")
	asksHost := hasPath && strings.ContainsAny(host, ".:")
	switch {
	case asksHost && strings.HasPrefix(g.Reference, address+"/") && image.Fits(belowHost, address):
		return "It is known only by its name in zarf's registry, which does not tell the host that it came from."
	case name == pattern || !image.Fits(cmp.Or(name, "*"), address):
		return ""
	case asksDigest && g.Digest == "":
		return "Its digest is not known, as no pod runs it."
	case !asksDigest && parsed.Tag == "":
		return "It is named by its digest alone, so its tag is not known."
	}
	return ""
}

func (g *grouped) whyUndescribed() string {
	switch {
	case g.Digest == "":
		return "Its digest is not known, as no pod runs it and zarf's registry did not tell, so no SBOM can be joined."
	case len(g.SBOMs) > 0:
		return "Only some of its platforms have an SBOM. Add those of the others."
	case g.isOfBase:
		return "No SBOM has its digest. A differential package leaves some images to its base, so add that too."
	case len(g.Packages) == 0:
		return "No package brought it, and no SBOM has its digest. Add one that Syft has made of it."
	}
	return "No SBOM has its digest. Add the build of " + strings.Join(g.Packages, " or ") +
		" that brought it, which has SBOMs unless it was made with --skip-sbom."
}
