package removing

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/helm"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Title says whose a release is, from the view of one deployment of a package.
type Title int

// Its values.
const (
	Ours Title = iota
	// Unlabelled is a release that plain Helm has written last.
	Unlabelled
	// Others is another package's, or that of this package's copy under another namespace.
	Others
)

// TitleTo judges a latest revision by the labels that zarf puts on its objects. One with none to label is ours.
func TitleTo(latest *kube.Release, subject receipt.Subject) Title {
	switch owner := OwnerOf(latest); {
	case latest == nil, len(latest.Objects) == 0, owner == subject:
		return Ours
	case owner.Package == "":
		return Unlabelled
	}
	return Others
}

// OwnerOf is the zero value for a release with no labelled object.
func OwnerOf(latest *kube.Release) receipt.Subject {
	if latest == nil || len(latest.Objects) == 0 {
		return receipt.Subject{}
	}
	return ownership.SubjectOf(latest.Objects[0])
}

// Stays words why a release that is not Ours outlives its component. Only a task that names what goes takes an
// Unlabelled one.
func Stays(latest *kube.Release, component string) string {
	if owner := OwnerOf(latest); owner.Package != "" {
		return fmt.Sprintf("Helm release %s stays, because another deployment, of package %s, deploys it too",
			latest.Key(), owner.Package)
	}
	return fmt.Sprintf(
		"Helm release %s is not pruned, because its objects lack zarf's label for the package, as after "+
			"an upgrade with plain Helm; if it should go, remove component %s with zarf_package_remove",
		latest.Key(), component)
}

// Request is what to uninstall, and what must stay.
type Request struct {
	ownership.Rules
	Subject receipt.Subject
	// Releases are latest revisions, in the order in which they go. Objects is from ownership.ObserveUninstalls.
	Releases []*kube.Release
	Objects  ownership.Observed
	// Staying are the package's other releases, as they will be. Whatever they hold or need stays.
	Staying []*kube.Release
	// Spares, if set, matches further objects that stay.
	Spares func(kube.Ref) bool
}

// Removal is what becomes of the releases' objects.
type Removal struct {
	ownership.UninstallPlan
	// Deletions are in the order of the releases.
	Deletions []Deletion

	request Request
}

// Plan is pure.
func Plan(request Request) Removal {
	isHeld := ownership.HeldBy(request.Staying...)
	objects := request.Objects.Of(request.Releases)
	request.Objects = objects.Sparing(func(ref kube.Ref) bool {
		return isHeld(ref) || usesKind(request.Staying, objects.Live[ref].Defines) ||
			(request.Spares != nil && request.Spares(ref))
	})
	removal := Removal{UninstallPlan: ownership.PlanUninstall(request.Objects, request.Rules), request: request}
	for _, going := range request.Releases {
		for _, ref := range removal.Deleted[going.Key()] {
			change := drift.Change{Ref: ref, Action: drift.Delete, Before: objects.Live[ref].Content}
			removal.Deletions = append(removal.Deletions, Deletion{change, going})
		}
	}
	return removal
}

func usesKind(releases []*kube.Release, kind string) bool {
	return kind != "" && slices.ContainsFunc(releases, func(release *kube.Release) bool {
		for _, object := range release.Objects {
			if object.GroupVersionKind().GroupKind().String() == kind {
				return true
			}
		}
		return false
	})
}

// Dropped maps the objects that the releases own and let go of, whether or not they stay, to those releases.
func (r Removal) Dropped() map[kube.Ref]string {
	dropped := r.request.Objects.Dropped()
	maps.DeleteFunc(dropped, func(ref kube.Ref, _ string) bool { return ownership.HeldBy(r.request.Staying...)(ref) })
	return dropped
}

// Guards are the steps that come before some of the releases are uninstalled, by Helm's library or by zarf.
func (r Removal) Guards(releases ...*kube.Release) flow.Sequence {
	note := receipt.Underway{Releases: map[string]receipt.HelmOperation{}}
	var steps flow.Sequence
	for _, release := range releases {
		guarding := r.Guarding(r.request.Objects, r.request.Rules, release)
		note.Releases[release.Key()] = receipt.HelmOperation{Revision: release.Revision, Uninstall: true}
		note.Holds = append(note.Holds, guarding.Holds...)
		steps = append(steps, guarding.Steps...)
	}
	return slices.Insert(steps, 0, store.NoteStep(r.request.Subject, note))
}

// Uninstalls are the steps that Helm's library takes, unless they are the parts of a step of zarf's.
func (r Removal) Uninstalls(component string, timeout time.Duration, releases ...*kube.Release) flow.Sequence {
	var steps flow.Sequence
	for _, release := range releases {
		step := flow.Step{
			Kind: flow.Uninstall, Component: component, Targets: []string{release.String()},
			Cascade: r.Data.Cascade[release.Key()], Work: uninstall{release, timeout},
		}
		for _, deletion := range r.Deletions {
			if deletion.Release.Key() == release.Key() {
				step.Changes = append(step.Changes, deletion.Change)
			}
		}
		steps = append(steps, step)
	}
	return steps
}

type uninstall struct {
	release *kube.Release
	timeout time.Duration
}

func (w uninstall) Apply(ctx context.Context, client *kube.Client) error {
	return helm.Uninstall(ctx, client, w.release, w.timeout)
}
