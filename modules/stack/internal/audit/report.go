package audit

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/checkup"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// format is that of audit.json. Within one number, fields are only added.
const format = 1

// status is the verdict on a cluster, or on one of its packages.
type status string

const (
	statusOK        status = "ok"
	statusDiffers   status = "differs"
	statusFailed    status = "failed"
	statusUnhealthy status = "unhealthy" // Only a cluster: a package's health is beside its status.
	statusUnchecked status = "unchecked"
	statusSkipped   status = "skipped" // Only a package.
)

// worstFirst lists a cluster's statuses.
var worstFirst = []status{statusUnchecked, statusFailed, statusDiffers, statusUnhealthy, statusOK}

// report is audit.json. It holds no outputs, which a task may have asked for unmasked.
type report struct {
	Format  int            `json:"format"`
	Time    time.Time      `json:"time"`
	Passed  bool           `json:"passed"`
	Summary map[status]int `json:"summary"`
	// Find is nil if nothing was asked.
	Find *search `json:"find"`
	// NotAudited are the fleet's hosts that this audit left out, and that no earlier one had.
	NotAudited []string  `json:"notAudited"`
	Clusters   []cluster `json:"clusters"`
}

type cluster struct {
	Host     string           `json:"host"`
	Status   status           `json:"status"`
	Passed   bool             `json:"passed"`
	Msg      string           `json:"msg"`
	Warnings []string         `json:"warnings"`
	Packages []checkedPackage `json:"packages"`

	// Time is that of the audit which checked it.
	Time     time.Time           `json:"time"`
	Label    string              `json:"label"`
	Findings checkup.Findings    `json:"findings"`
	Unlisted []inventory.Package `json:"unlisted"`
	Images   []inventory.Image   `json:"images"`
	// ImagesUnknown says why Images and Unlisted may lack something.
	ImagesUnknown string  `json:"imagesUnknown"`
	Find          *answer `json:"find"`
	// asked is the find that the statuses of its images answer.
	asked []string
}

// packageFacts are the keys that the report takes from zarf_stack as they are.
type packageFacts struct {
	Position        int             `json:"position"`
	Name            string          `json:"name"`
	Namespace       string          `json:"namespace"`
	State           string          `json:"state"`
	Version         string          `json:"version"`
	DeployedVersion string          `json:"deployedVersion"`
	Health          string          `json:"health"`
	Msg             string          `json:"msg"`
	Reasons         []module.Reason `json:"reasons"`
	Unhealthy       []string        `json:"unhealthy"`
	Warnings        []string        `json:"warnings"`
}

type checkedPackage struct {
	Status status `json:"status"`
	packageFacts
	// Unrepaired are the differences that a converge leaves, since no repair of them is safe.
	Unrepaired []string     `json:"unrepaired"`
	Diffs      []objectDiff `json:"diffs"`
}

// objectDiff is a unified diff of one object, or with no Object, a note on the package.
type objectDiff struct {
	Object string `json:"object"`
	Text   string `json:"text"`
}

// Label names the package. One that could not be read has no name.
func (p checkedPackage) Label() string {
	switch {
	case p.Name == "":
		return fmt.Sprintf("item %d", p.Position)
	case p.Namespace != "":
		return p.Name + " in " + p.Namespace
	}
	return p.Name
}

// IsUnhealthy is true whatever the package's status.
func (p checkedPackage) IsUnhealthy() bool { return p.Health == string(statusUnhealthy) }

func newReport(now time.Time, clusters []cluster, requireHealth bool) report {
	r := report{Format: format, Time: now.UTC().Truncate(time.Second), NotAudited: []string{}, Clusters: clusters}
	for i := range clusters {
		c := &clusters[i]
		c.Time = r.Time
		c.Passed = c.Status == statusOK || (c.Status == statusUnhealthy && !requireHealth)
	}
	r.sumUp()
	return r
}

func (r *report) sumUp() {
	r.Passed, r.Summary = len(r.NotAudited) == 0, map[status]int{}
	for _, s := range worstFirst {
		r.Summary[s] = 0
	}
	for i := range r.Clusters {
		c := &r.Clusters[i]
		c.Warnings, c.Packages, c.Findings = orEmpty(c.Warnings), orEmpty(c.Packages), orEmpty(c.Findings)
		c.Unlisted, c.Images = orEmpty(c.Unlisted), orEmpty(c.Images)
		r.Passed = r.Passed && c.Passed
		r.Summary[c.Status]++
	}
}

// Tally reads as "3 clusters: 1 differs, 2 ok".
func (r report) Tally() string {
	var counts []string
	for _, s := range worstFirst {
		if r.Summary[s] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", r.Summary[s], s))
		}
	}
	noun := "clusters"
	if len(r.Clusters) == 1 {
		noun = "cluster"
	}
	return fmt.Sprintf("%d %s: %s", len(r.Clusters), noun, strings.Join(counts, ", "))
}

// finding is one line for a terminal, which text from a cluster must not drive.
func (c cluster) finding() string {
	var parts []string
	list := func(heading string, matches func(checkedPackage) bool) {
		var names []string
		for _, p := range c.Packages {
			if matches(p) {
				names = append(names, p.Label())
			}
		}
		if len(names) > 0 {
			parts = append(parts, heading+": "+strings.Join(slices.Compact(names), ", "))
		}
	}
	for _, s := range []status{statusFailed, statusUnchecked, statusDiffers} {
		list(string(s), has(s))
	}
	list("needs a repair by hand", func(p checkedPackage) bool { return len(p.Unrepaired) > 0 })
	list(string(statusUnhealthy), checkedPackage.IsUnhealthy)
	if c.Status == statusUnchecked {
		parts = nil
	}
	for _, critical := range c.Findings.Of(checkup.Critical) {
		parts = append(parts, "check-up: "+critical.Problem)
	}
	if c.Msg != "" {
		parts = append(parts, fmt.Sprintf("%s: %s", c.Status, c.Msg))
	}
	return strings.Join(strings.FieldsFunc(strings.Join(parts, "; "),
		func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
