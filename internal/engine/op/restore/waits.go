package restore

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/health"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// waiting is the work of a flow.Wait step.
type waiting struct {
	// what starts the sentence of a failure.
	what  string
	goals []health.Goal
}

// definitionOf is empty for a component that the point's record does not define.
func definitionOf(point *history.Point, component string) v1alpha1.ZarfComponent {
	for i := 0; point.Record != nil && i < len(point.Record.Data.Components); i++ {
		if defined := point.Record.Data.Components[i]; defined.Name == component {
			return defined
		}
	}
	return v1alpha1.ZarfComponent{}
}

// isWaitedFor is false also of a chart beside a data injection, as in zarf.
func isWaitedFor(point *history.Point, release Release) bool {
	component := definitionOf(point, release.Component)
	if len(component.DataInjections) == 0 {
		return !release.NoWait
	}
	charts := render.Names(point.Record.Name, component)[:len(component.Charts)]
	return !release.NoWait && !slices.Contains(charts, release.ReleaseName)
}

// hasExpiringCheck says that a health check names one of the release's Jobs, which goes by itself once it has ended.
func hasExpiringCheck(point *history.Point, release Release) bool {
	objects := health.Objects(release.Target, nil)
	return slices.ContainsFunc(health.Checks(definitionOf(point, release.Component)), func(check health.Goal) bool {
		return slices.Contains(objects, health.Goal{Ref: check.Ref, MayBeAbsent: true})
	})
}

// awaited names the components that a deploy of the point's build would wait for: those that are not there already.
func (p *Plan) awaited(request Request, seen *Observed) []string {
	return slices.DeleteFunc(componentsOnRecord(request.Point.Record), func(name string) bool {
		isOwn := func(release Release) bool { return release.Component == name }
		switch undo := request.Undo; {
		case !slices.Contains(p.Components, name):
			return true
		case undo == nil:
			return !slices.ContainsFunc(p.Rollbacks, isOwn) && !differs(request.Point, seen.Contents, name)
		case slices.Contains(undo.Unfinished, receipt.Key(name, "")):
			// It has just failed as it is now, and the next run deploys it again.
			return true
		}
		return !slices.Contains(request.Undo.Started, name) && !slices.ContainsFunc(p.Rollbacks, isOwn)
	})
}

func releaseWait(request Request, release Release) flow.Sequence {
	if !isWaitedFor(request.Point, release) {
		return nil
	}
	what := fmt.Sprintf("Helm release %s is rolled back, but not healthy", release.Key())
	return flow.Sequence{{Kind: flow.Wait, Work: waiting{what, health.Objects(release.Target, request.IgnoreDrift)}}}
}

// componentWaits follow a component's rollbacks. They also wait for its releases that are back already, as after
// zarf's own rollback or an earlier run that failed.
func (p *Plan) componentWaits(request Request, seen *Observed, component string) flow.Step {
	waits := flow.Step{Component: component, Independent: true}
	for _, release := range seen.Releases {
		switch {
		case release.Component != component:
		case release.needsRollback():
			waits.Needs = append(waits.Needs, flow.OfRelease(release.Key()))
		default:
			waits.Steps = append(waits.Steps, flow.ReplacePodsSteps(release.Target)...)
			waits.Steps = append(waits.Steps, releaseWait(request, release)...)
		}
	}
	if goals := checksOf(request, seen, component); len(goals) > 0 {
		what := fmt.Sprintf("component %s is rolled back, but its health checks failed", component)
		waits.Steps = append(waits.Steps, flow.Step{Kind: flow.Wait, Work: waiting{what, goals}})
	}
	return waits
}

// checksOf allows for the Jobs and Pods that a rollback does not run: hooks, and those that an action made.
func checksOf(request Request, seen *Observed, component string) (goals []health.Goal) {
	for _, goal := range health.Checks(definitionOf(request.Point, component)) {
		isHook := false
		goal.MayBeAbsent = goal.MayEnd()
		for _, release := range seen.Releases {
			isIt := func(object *unstructured.Unstructured) bool { return goal.Names(object, release.Namespace) }
			isHook = isHook || slices.ContainsFunc(release.Target.Hooks, isIt)
			if manifest := release.Target.Find(goal.Ref); manifest != nil {
				goal.MayBeAbsent = !release.needsRollback() && request.IgnoreDrift.ExcuseAbsence(goal.Ref, manifest)
			}
		}
		// A hook is as the later build left it, or else Helm has waited for it.
		if !isHook {
			goals = append(goals, goal)
		}
	}
	return goals
}

func (p *Plan) goals() (goals []health.Goal) {
	for step := range p.Steps.All() {
		if work, isWait := step.Work.(waiting); isWait {
			goals = append(goals, work.goals...)
		}
	}
	return goals
}

func (r *Run) wait(ctx context.Context, step flow.Step) error {
	work, _ := step.Work.(waiting)
	r.Task.Progress.Step("running health checks")
	if err := r.waiter.Await(ctx, r.Request.Timeout, work.goals); err != nil {
		return fmt.Errorf("%s: %w", work.what, err)
	}
	return nil
}

// diagnosed adds why pods are not running, in the namespaces of the point's releases.
func (r *Run) diagnosed(ctx context.Context, failure error) error {
	if failure == nil || ctx.Err() != nil || r.Store.Client == nil {
		return failure
	}
	var namespaces []string
	for _, release := range targetsOf(r.Seen.Releases) {
		namespaces = append(namespaces, release.Namespace)
		for _, object := range release.Objects {
			namespaces = append(namespaces, kube.GuessRef(object, release.Namespace).Namespace)
		}
	}
	namespaces = slices.DeleteFunc(namespaces, func(name string) bool { return name == "" })
	causes, _ := diagnose.Pods(ctx, r.Store.Client.Typed, namespaces...)
	return diagnose.InTheCluster(failure, causes)
}
