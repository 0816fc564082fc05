package stackhistory

import (
	"encoding/json"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// The actions.
const (
	ActionDeploy   = "deploy"
	ActionRollback = "rollback"
	// ActionFound is for a state that no run in the history has left.
	ActionFound = "found"
)

// The outcomes.
const (
	Succeeded  = "succeeded"
	Failed     = "failed"
	RolledBack = "rolled-back"
	Unfinished = "unfinished"
)

// Summary is what the history shows of a run, beside its packages.
type Summary struct {
	Number         int      `json:"number" doc:"Counts the stack's runs from 1."`
	Time           string   `json:"time" result:"verbatim" doc:"When it began, or was found, in UTC by the clock of the task's host."`
	User           string   `json:"user" result:"verbatim" doc:"Who ran it, as login@host. Under sudo it is the login that called sudo."`
	KubernetesUser string   `json:"kubernetes_user" result:"verbatim" doc:"Who the cluster took that to be, or empty if it does not say."`
	Action         string   `json:"action" result:"verbatim" doc:"deploy or rollback; or found, for a state that no run in the history has left."`
	Outcome        string   `json:"outcome" result:"verbatim" doc:"succeeded, failed, rolled-back, or unfinished for a run that is still going or was stopped."`
	PlanDigest     string   `json:"plan_digest" result:"verbatim" doc:"The digest of its plan, or empty if a package could not be planned beforehand."`
	Label          string   `json:"label" result:"verbatim" doc:"The task's label. A rollback has that of the run to which it returned."`
	LaterLabels    []string `json:"later_labels" result:"verbatim" doc:"The labels of later tasks that found nothing to change, the latest last."`
	Partial        bool     `json:"partial" doc:"Whether the task left packages out, as with only or skip."`
	Previous       *int     `json:"previous" doc:"The to_number that takes it back: 0 if there was nothing before, and null if there is no way back."`
	ReturnedTo     *int     `json:"returned_to" doc:"For a rollback, the number of the run to which it returned. Otherwise null."`
}

// Run is one entry, as it is stored.
type Run struct {
	Summary
	// AllOrNothing says that it was to be undone if it failed.
	AllOrNothing bool `json:"all_or_nothing,omitempty"`
	State

	Unknown document.Unknown `json:"-"`
}

// LastLabel is the label by which the run was last known.
func (r *Run) LastLabel() string {
	if len(r.LaterLabels) > 0 {
		return r.LaterLabels[len(r.LaterLabels)-1]
	}
	return r.Label
}

// HasLabel reports whether the run was ever known by it.
func (r *Run) HasLabel(label string) bool {
	return r.Label == label || slices.Contains(r.LaterLabels, label)
}

// State is a stack as it stood at one moment.
type State struct {
	// Packages are in the order of their deploys.
	Packages []Package `json:"packages"`
	// Others were deployed too, and the stack did not list them.
	Others []ID `json:"others,omitempty"`
	// Members are the stack's, in the form in which it stores them.
	Members json.RawMessage `json:"members,omitempty"`
}

// ID names one deployment of a package.
type ID struct {
	Name      string `json:"name" result:"verbatim" doc:"The package's name."`
	Namespace string `json:"namespace" result:"verbatim" doc:"The namespace that overrides the package's own, or empty."`
}

// Subject is the same, as the package's own store has it.
func (id ID) Subject() receipt.Subject {
	return receipt.Subject{Package: id.Name, Namespace: id.Namespace}
}

// Deploy is what the history shows of a package.
type Deploy struct {
	ID
	Version  string `json:"version" result:"verbatim" doc:"The version at which the run left it. If the run did not succeed, the last that was tried."`
	Identity string `json:"identity" result:"verbatim" doc:"The identity of that build. Empty if the zarf command line deployed it."`
	Number   int    `json:"deploy" doc:"That deploy's number in the package's own history, or 0 if it has none."`
}

// Package is a Deploy with what a rollback needs.
type Package struct {
	Deploy
	// Mark tells that deploy from another of its number. It is empty if there is nothing to return to.
	Mark string `json:"mark,omitempty"`
	// Record is the UID of zarf's record, which changes when the package is removed and deployed afresh.
	Record string `json:"record,omitempty"`
	Init   bool   `json:"init,omitempty"`
	OnHost bool   `json:"on_host,omitempty"`
	// LeftComponents and LeftReleases were on record too, though that deploy did not have them.
	LeftComponents []string `json:"left_components,omitempty"`
	LeftReleases   []string `json:"left_releases,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Package returns nil if the state has none such.
func (s State) Package(id ID) *Package {
	if at := slices.IndexFunc(s.Packages, func(p Package) bool { return p.ID == id }); at >= 0 {
		return &s.Packages[at]
	}
	return nil
}

// marks leaves out the packages that no rollback touches.
func (s State) marks() map[ID]string {
	marks := map[ID]string{}
	for _, deployed := range s.Packages {
		if !deployed.Init && !deployed.OnHost {
			marks[deployed.ID] = deployed.Mark
		}
	}
	return marks
}
