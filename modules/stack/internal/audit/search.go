package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/distinct"
	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
)

// search is the fleet's answer to find. Each host is in one of its lists.
type search struct {
	Asked   []string `json:"asked" result:"verbatim" doc:"The items of find, each in one line."`
	Found   []string `json:"found" doc:"The hosts where an image matches."`
	Unknown []string `json:"unknown" doc:"The other hosts that could not be checked, or that have an image which could not."`
	Clean   []string `json:"clean" doc:"The hosts where no image matches."`
}

// answer is one cluster's.
type answer struct {
	Status inventory.Status `json:"status"`
	// Reason says why it is unknown.
	Reason string `json:"reason"`
}

// hostsNamed bounds a list of hosts in a message.
const hostsNamed = 10

// Tally reads as "1 found (south), 2 unknown, 0 clean".
func (s *search) Tally() string {
	where := ""
	if len(s.Found) > 0 {
		where = " (" + strings.Join(phrase.Abridge(s.Found, hostsNamed), ", ") + ")"
	}
	return fmt.Sprintf("%d found%s, %d unknown, %d clean", len(s.Found), where, len(s.Unknown), len(s.Clean))
}

// answer holds every cluster to one question: the given one, or else the newest that any was asked.
func (r *report) answer(asked []string) {
	for _, isOwn := range []bool{true, false} {
		for _, c := range r.Clusters {
			if len(asked) == 0 && c.Time.Equal(r.Time) == isOwn {
				asked = c.asked
			}
		}
	}
	if len(asked) == 0 {
		return
	}
	hosts := map[inventory.Status][]string{}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		c.answer(asked)
		hosts[c.Find.Status] = append(hosts[c.Find.Status], c.Host)
	}
	r.Find = &search{
		Asked: asked, Found: orEmpty(hosts[inventory.Found]), Clean: orEmpty(hosts[inventory.Clean]),
		Unknown: append(orEmpty(hosts[inventory.Unknown]), r.NotAudited...),
	}
}

const notAsked = "It was last audited without this search. Audit it again."

func (c *cluster) answer(asked []string) {
	if !slices.Equal(slices.Sorted(slices.Values(c.asked)), slices.Sorted(slices.Values(asked))) {
		for i := range c.Images {
			image := &c.Images[i]
			image.Status, image.Reason, image.Matches = inventory.Unknown, notAsked, []inventory.Match{}
		}
	}
	c.Find = &answer{Status: inventory.Answer(c.Images)}
	switch gap := c.searchGap(); {
	case c.Find.Status == inventory.Found:
	case gap != "":
		c.Find = &answer{inventory.Unknown, gap}
	case c.Find.Status == inventory.Unknown:
		c.Find.Reason = "Some of its images could not be searched: " +
			strings.Join(phrase.Abridge(inventory.References(c.Images, inventory.Unknown), hostsNamed), ", ") + "."
	}
}

// searchGap says why the search may have missed any of the cluster's images.
func (c cluster) searchGap() string {
	switch {
	case c.Status == statusUnchecked || c.Msg != "":
		return "It could not be checked in full."
	case slices.ContainsFunc(c.Images, func(image inventory.Image) bool { return image.Reason == notAsked }):
		return notAsked
	}
	return c.ImagesUnknown
}

// searchView is the search as the page shows it.
type searchView struct {
	Found   []foundImage
	Unknown []*unsearched
}

type foundImage struct {
	inventory.Image
	Row    row
	UsedBy string
}

// unsearched is an image that is unknown for one reason on some clusters. With no Reference, it is all of theirs.
type unsearched struct {
	Reference, Reason string
	ids, hosts        []string
}

// IDs are those of its clusters' rows.
func (u *unsearched) IDs() string { return strings.Join(u.ids, " ") }

// Hosts names the first few.
func (u *unsearched) Hosts() string { return strings.Join(phrase.Abridge(u.hosts, hostsNamed), ", ") }

func viewSearch(rows []row) (view searchView) {
	byCause := map[[2]string]*unsearched{}
	add := func(r row, reference, reason string) {
		cause := [2]string{reference, reason}
		if byCause[cause] == nil {
			byCause[cause] = &unsearched{Reference: reference, Reason: reason}
			view.Unknown = append(view.Unknown, byCause[cause])
		}
		byCause[cause].ids = distinct.Append(byCause[cause].ids, r.ID)
		byCause[cause].hosts = distinct.Append(byCause[cause].hosts, r.Host)
	}
	for _, r := range rows {
		gap := r.searchGap()
		if gap != "" {
			add(r, "", gap)
		}
		for _, image := range r.Images {
			if image.Status == inventory.Found {
				view.Found = append(view.Found, foundImage{image, r, usedBy(image)})
			} else if image.Status == inventory.Unknown && gap == "" {
				add(r, image.Reference, image.Reason)
			}
		}
	}
	slices.SortStableFunc(view.Found, func(a, b foundImage) int { return cmp.Compare(a.Row.Host, b.Row.Host) })
	slices.SortStableFunc(view.Unknown, func(a, b *unsearched) int { return cmp.Compare(a.Reference, b.Reference) })
	return view
}
