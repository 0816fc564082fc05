// Package history keeps each package's last deploys, and what a rollback needs to return to one.
// docs/contributing/stored-formats.md defines the format. It holds no value of any input.
package history

import (
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
)

// Length is how many deploys are kept.
const Length = 10

// The actions, which but for a prune are a stack's too.
const (
	ActionDeploy   = stackhistory.ActionDeploy
	ActionPrune    = "prune"
	ActionRollback = stackhistory.ActionRollback
	// ActionFound is for a deploy that left no entry of its own, as one with the zarf command line.
	ActionFound = stackhistory.ActionFound
)

// The outcomes.
const (
	Succeeded  = stackhistory.Succeeded
	Failed     = stackhistory.Failed
	RolledBack = stackhistory.RolledBack
	Unfinished = stackhistory.Unfinished
)

// Deploy is what the history says of one run.
type Deploy struct {
	Number        int            `json:"number" doc:"Counts the package's deploys from 1."`
	Time          string         `json:"time" result:"verbatim" doc:"When it began, or was found, in UTC by the clock of the task's host."`
	Action        string         `json:"action" result:"verbatim" doc:"deploy, prune or rollback; or found, for a deploy that was made without these modules or before they kept a history."`
	Version       string         `json:"version" result:"verbatim" doc:"The package's own version."`
	Identity      string         `json:"identity" result:"verbatim" doc:"The SHA-256 of the built zarf.yaml. Empty for a deploy with the zarf command line."`
	Source        string         `json:"source" doc:"The package's path or address, with no password or query."`
	Outcome       string         `json:"outcome" result:"verbatim" doc:"succeeded, failed, rolled-back, or unfinished for a run that is still going, or was stopped and not run again."`
	Components    []string       `json:"components" result:"verbatim" doc:"The components that it ran, or set out to."`
	Revisions     map[string]int `json:"revisions" result:"verbatim" doc:"The revision that it left each Helm release at, by namespace/name."`
	ChangedInputs []string       `json:"changed_inputs" result:"verbatim" doc:"The names of the variables, values and overrides that differed from the deploy before."`
}

// Entry is a Deploy as it is stored.
type Entry struct {
	Deploy
	// Origin is set while the newest run, under rollback_on_failure, has neither succeeded nor been undone.
	Origin *Origin `json:"origin,omitempty"`
	// Point is set for a run that succeeded, unless it is an init's or there was no room for it.
	Point *Point `json:"point,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Origin is what a deploy started from, and what it set out to add.
type Origin struct {
	Point Point `json:"point"`
	// Components are those that it deploys or carries over, Installed the releases that are new, by their Key,
	// and Created the objects that are.
	Components []string `json:"components"`
	Installed  []string `json:"installed,omitempty"`
	Created    []string `json:"created,omitempty"`
}

// Point is a package as it once stood.
type Point struct {
	// Record is nil if the package was not deployed.
	Record   *state.DeployedPackage      `json:"record"`
	Receipts map[string]*receipt.Receipt `json:"receipts,omitempty"`
	// Releases are in the order of deployment.
	Releases []Release `json:"releases,omitempty"`
	// Images maps each image's reference to its digest, which is empty if it is not known.
	Images map[string]string `json:"images,omitempty"`
}

// Release is one revision of a Helm release.
type Release struct {
	Component string `json:"component"`
	kube.ReleaseName
	Revision int `json:"revision"`
	// Hash is that of its objects. It tells the revision from another of that number, after a new install.
	Hash   string `json:"hash"`
	NoWait bool   `json:"noWait,omitempty"`
}

// Revisions is the Deploy's field of that name.
func (p *Point) Revisions() map[string]int {
	revisions := map[string]int{}
	for _, release := range p.Releases {
		revisions[release.Key()] = release.Revision
	}
	return revisions
}

// History is that of one package, under one namespace override.
type History struct {
	Format    int    `json:"format"`
	Package   string `json:"package"`
	Namespace string `json:"namespace,omitempty"`
	// Entries are newest first. Past Length, there is only what a rollback may still need.
	Entries []*Entry `json:"entries"`

	Unknown document.Unknown `json:"-"`

	spared []*Entry
}

// Spare keeps entries past Length until another run saves the history, since a rollback to one may be run again.
func (h *History) Spare(entries ...*Entry) { h.spared = append(h.spared, entries...) }

// Add numbers and dates an entry, and makes it the newest.
func (h *History) Add(entry *Entry, now time.Time) {
	entry.Number = 1
	entry.Time = now.UTC().Format(time.RFC3339)
	if len(h.Entries) > 0 {
		entry.Number, h.Entries[0].Origin = h.Entries[0].Number+1, nil
	}
	h.Entries = slices.Insert(h.Entries, 0, entry)
}

// trim is left until saving, since the newest entry may yet succeed.
func (h *History) trim() {
	good, kept := h.LastGood(), slices.Clone(h.Entries[:min(len(h.Entries), Length)])
	for _, entry := range h.Entries[len(kept):] {
		if entry == good || slices.Contains(h.spared, entry) {
			kept = append(kept, entry)
		}
	}
	h.Entries = kept
}

// LastGood returns the newest entry that succeeded, or nil.
func (h *History) LastGood() *Entry {
	if at := slices.IndexFunc(h.Entries, func(entry *Entry) bool { return entry.Outcome == Succeeded }); at >= 0 {
		return h.Entries[at]
	}
	return nil
}

// Deploys lists the last Length, newest first.
func (h *History) Deploys() (deploys []Deploy) {
	for _, entry := range h.Entries[:min(len(h.Entries), Length)] {
		deploys = append(deploys, entry.Deploy)
	}
	return deploys
}
