package restore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
)

func parsed(t *testing.T, manifests ...string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := kube.Parse(strings.Join(manifests, "\n---\n"))
	assert.NilError(t, err)
	return objects
}

// outline reads as "rollback release ns/web; wait settings migrate?", where ? marks what may be absent.
func outline(p *Plan) string {
	var lines []string
	for step := range p.Steps.All() {
		line := string(step.Kind)
		if work, isWait := step.Work.(waiting); isWait {
			for _, goal := range work.goals {
				line += " " + goal.Name + map[bool]string{true: "?"}[goal.MayBeAbsent]
			}
			lines = append(lines, line)
		} else if step.Kind == flow.Rollback {
			lines = append(lines, line+" "+strings.TrimPrefix(step.Targets[0], "release ns/"))
		}
	}
	return strings.Join(lines, "; ")
}

func TestARestoreWaitsForWhatADeployWould(t *testing.T) {
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {ttlSecondsAfterFinished: 0}}"
	later := func(_ *Request, s *Observed) {
		s.Releases[0].IsCurrent, s.Releases[0].Latest = false, &kube.Release{Namespace: "ns", Name: "web", Revision: 2}
	}
	for name, row := range map[string]struct {
		edit  func(*Request, *Observed)
		steps string
	}{
		"a rollback":            {later, "rollback web; wait migrate?; wait migrate by-action?"},
		"noWait":                {func(r *Request, s *Observed) { later(r, s); s.Releases[0].NoWait = true }, "rollback web; wait migrate by-action?"},
		"after a failed one":    {func(_ *Request, s *Observed) { s.Receipts.Receipts["web"].Void = true }, "wait migrate?; wait migrate? by-action?"},
		"whose Job may be gone": {func(_ *Request, s *Observed) { s.Releases[0].IsUnproven = true }, "rollback web; wait migrate?; wait migrate by-action?"},
		"a chart beside a data injection": {func(r *Request, s *Observed) {
			later(r, s)
			r.Point.Record.Data.Components[0].DataInjections = []v1alpha1.ZarfDataInjection{{}}
		}, "rollback web; wait migrate by-action?"},
		"an undo after zarf's own rollback": {func(r *Request, _ *Observed) { r.Undo = &Undo{Started: []string{"web"}} }, "wait migrate?; wait migrate? by-action?"},
		"an undo that never reached it":     {func(r *Request, _ *Observed) { r.Undo = &Undo{Components: []string{"web"}} }, ""},
		"an undo of its repair": {func(r *Request, s *Observed) {
			later(r, s)
			r.Undo = &Undo{Started: []string{"web"}, Unfinished: []string{"web"}}
		}, "rollback web"},
	} {
		t.Run(name, func(t *testing.T) {
			request, seen := atThePoint()
			web := v1alpha1.ZarfComponent{Name: "web", Charts: []v1alpha1.ZarfChart{{Name: "web", Namespace: "ns"}}}
			for _, name := range []string{"migrate", "hook", "by-action"} {
				web.HealthChecks = append(web.HealthChecks, v1alpha1.NamespacedObjectKindReference{APIVersion: "batch/v1", Kind: "Job", Namespace: "ns", Name: name})
			}
			request.Point.Record.Data.Components = []v1alpha1.ZarfComponent{web}
			seen.Releases[0].Target.Objects = parsed(t, fmt.Sprintf(job, "migrate"))
			seen.Releases[0].Target.Hooks = parsed(t, fmt.Sprintf(job, "hook"))
			assert.Assert(t, hasExpiringCheck(request.Point, seen.Releases[0]))
			row.edit(request, seen)
			assert.Equal(t, outline(For(*request, seen)), row.steps)
		})
	}
}

func TestAVersionIsServedUntilItsUsersAreBack(t *testing.T) {
	const (
		crd    = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.a.test}, spec: {group: a.test, names: {kind: Widget}, versions: [%s]}}"
		v1, v2 = "{name: v1, served: true}", "{name: v2, served: true}"
	)
	release := func(name, from, to string) Release {
		r := Release{From: &kube.Release{Objects: parsed(t, from)}, Target: &kube.Release{Objects: parsed(t, to)}}
		r.Name = name
		return r
	}
	both := fmt.Sprintf(crd, v1+","+v2)
	staying := release("crd", both, fmt.Sprintf(crd, v1))
	staying.Staying = []StayingCRD{{Ref: kube.RefOf(staying.From.Objects[0])}}
	for name, row := range map[string]struct {
		definer     Release
		givesUpData bool
		order       string
	}{
		"a version goes":       {definer: release("crd", both, fmt.Sprintf(crd, v1)), order: "old new crd last"},
		"both stay":            {definer: release("crd", both, both), order: "crd old new last"},
		"the CRD stays":        {definer: staying, order: "crd old new last"},
		"the CRD is kept":      {definer: release("crd", both, ""), order: "crd old new last"},
		"the whole CRD may go": {definer: release("crd", both, ""), givesUpData: true, order: "old new crd last"},
	} {
		p := &Plan{Rollbacks: []Release{
			row.definer, release("old", "{apiVersion: a.test/v1, kind: Widget}", ""), release("new", "{apiVersion: a.test/v2, kind: Widget}", ""), release("last", "", ""),
		}}
		p.orderRollbacks(!row.givesUpData)
		var order []string
		for _, release := range p.Rollbacks {
			order = append(order, release.Name)
		}
		assert.Check(t, strings.Join(order, " ") == row.order, "%s: %v", name, order)
	}
}
