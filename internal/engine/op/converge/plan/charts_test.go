package plan

import (
	"errors"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

func TestAFailedRenderPassesOnlyIfWhatItLacksMayCome(t *testing.T) {
	fails := func(byTask, byStep bool) func(*world) {
		return func(w *world) {
			w.rendered["b"].Releases[0].Failure = &render.Failure{
				Err: errors.New("a key is needed"), Missing: []string{"Secret ns/key"}, EarlierTask: byTask, EarlierStep: byStep,
			}
		}
	}
	const warning = "what release ns/b lacks (Secret ns/key), this task will fail: a key is needed"
	check(t, map[string]rule{
		"from a task, check": {edit: deployingB(fails(true, false), inCheckMode), deploy: "b", warning: warning},
		"from a task, real":  {edit: deployingB(fails(true, false)), refusal: "a key is needed. The render also went without: Secret ns/key"},
		"from a step, check": {edit: deployingB(fails(false, true), inCheckMode), deploy: "b", warning: warning},
		"from a step, real":  {edit: deployingB(fails(false, true)), deploy: "b"},
	})
}

func objectOf(kind, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": kind, "metadata": map[string]any{"name": name}}}
}

func TestWhichRevisionsAreEdited(t *testing.T) {
	withValues, without := &kube.Release{Config: map[string]any{"a": 1}}, &kube.Release{}
	for name, c := range map[string]struct {
		next           render.Release
		aside, omitted int
	}{
		"a first install":    {next: render.Release{NoValues: true}},
		"the last value":     {next: render.Release{Base: withValues, NoValues: true}, aside: 1},
		"other values":       {next: render.Release{Base: withValues}},
		"none all along":     {next: render.Release{Base: without, NoValues: true}},
		"an API that's gone": {next: render.Release{Base: without, Unserved: []*unstructured.Unstructured{objectOf("Widget", "w")}}, omitted: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			w.drift("b")
			c.next.Namespace, c.next.Name = "ns", "b"
			w.rendered["b"].Releases[0].Release = &c.next
			amendment, _ := stepOf(w.plan(t), flow.Amend).Work.(flow.Amendment)
			assert.Check(t, cmp.Equal(amendment.WithoutValues, c.aside > 0))
			assert.Check(t, cmp.Len(amendment.Omit, c.omitted))
		})
	}
}

func TestANewAnswerDeploysOnlyIfItChangesTheRender(t *testing.T) {
	arrives := func(matters bool) func(*world) {
		return func(w *world) {
			w.live["b"].Capabilities = []observed.CapabilityChange{{Release: w.release("b").ReleaseName, Details: []string{"the cluster now serves x/v1"}, Matters: matters}}
		}
	}
	check(t, map[string]rule{
		"it does":     {edit: arrives(true), deploy: "b", reasons: "b input: the cluster now serves x/v1, which the chart of Helm release ns/b asks about"},
		"it does not": {edit: arrives(false)},
	})
	w := newWorld()
	arrives(false)(w)
	p := w.plan(t)
	assert.Assert(t, p.Bookkeeping && len(p.NewAnswers["b"]) == 1)
}

func TestStaleCRDs(t *testing.T) {
	check(t, map[string]rule{
		"a deploy leaves it stale": {edit: deployingB(func(w *world) { w.dryRun("b").Unrepaired = []string{"Set upgrade_crds"} }), deploy: "b", warning: "upgrade_crds"},
		"also if it cannot be rendered": {edit: deployingB(func(w *world) {
			w.dryRun("b").Unrepaired = []string{"Set upgrade_crds"}
			w.rendered["b"].StoredReports, w.rendered["b"].Reports = w.rendered["b"].Reports, nil
		}), deploy: "b", warning: "upgrade_crds"},
	})

	t.Log("a CRD is checked once, for the last chart that has it; an older receipt falls back on Helm's copy")
	w := newWorld()
	part := drift.Fingerprint{"/spec/versions": "1"}
	w.receipt("a").CRDs = map[string]drift.Fingerprints{"ns/a": {"own": part, "shared": part}}
	w.receipt("c").CRDs = map[string]drift.Fingerprints{"ns/c": {"shared": part}}
	w.release("b").Latest.CRDs = []*unstructured.Unstructured{objectOf("CustomResourceDefinition", "stored")}
	w.plan(t)
	for i, name := range []string{"own", "stored", "shared"} {
		crds := w.expected[i].CRDs["ns/"+w.expected[i].Component]
		assert.Assert(t, len(crds) == 1 && crds[name] != nil, "%v", crds)
	}

	t.Log("nor is it applied for an earlier chart")
	own := objectOf("CustomResourceDefinition", "own")
	w.drift("a")
	w.dryRun("a").CRDs = []drift.ChartCRD{{Name: "own", Upgrade: own}, {Name: "shared", Upgrade: objectOf("CustomResourceDefinition", "shared")}, {Name: "current"}}
	assert.DeepEqual(t, stepOf(w.plan(t), flow.ApplyCRDs), flow.ApplyCRDsStep([]*unstructured.Unstructured{own}))
}
