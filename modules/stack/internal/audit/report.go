package audit

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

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
	Format   int            `json:"format"`
	Time     time.Time      `json:"time"`
	Passed   bool           `json:"passed"`
	Summary  map[status]int `json:"summary"`
	Clusters []cluster      `json:"clusters"`
}

type cluster struct {
	Host     string           `json:"host"`
	Status   status           `json:"status"`
	Passed   bool             `json:"passed"`
	Msg      string           `json:"msg"`
	Warnings []string         `json:"warnings"`
	Packages []checkedPackage `json:"packages"`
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
	r := report{
		Format: format, Time: now.UTC().Truncate(time.Second),
		Passed: true, Summary: map[status]int{}, Clusters: clusters,
	}
	for _, s := range worstFirst {
		r.Summary[s] = 0
	}
	for i := range clusters {
		c := &clusters[i]
		c.Passed = c.Status == statusOK || (c.Status == statusUnhealthy && !requireHealth)
		r.Passed = r.Passed && c.Passed
		r.Summary[c.Status]++
	}
	return r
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
	if c.Msg != "" {
		parts = append(parts, fmt.Sprintf("%s: %s", c.Status, c.Msg))
	}
	return strings.Join(strings.FieldsFunc(strings.Join(parts, "; "),
		func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
