package plan

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

func TestWhatAnotherReleaseOwns(t *testing.T) {
	taken, own := kube.Ref{Kind: "Secret", Name: "taken"}, kube.Ref{Kind: "Secret", Name: "own"}
	dropsBoth := func(w *world) {
		w.dryRun("b").Changes = []drift.Change{{Ref: taken, Action: drift.Delete}, {Ref: own, Action: drift.Delete}}
		w.preview.Owners = ownership.Observed{
			Operations: []ownership.Operation{{Release: "ns/b", Stored: []kube.Ref{taken, own}}},
			Live:       map[kube.Ref]ownership.Object{taken: {Owner: "ns/far"}, own: {Owner: "ns/b"}},
		}
	}
	moves := func(w *world) {
		w.preview.Owners.Operations = append(w.preview.Owners.Operations, ownership.Operation{Release: "ns/c", Next: []kube.Ref{own}})
	}
	taking := func(w *world) { w.want.Params.TakeOwnership = new(true) }
	check(t, map[string]rule{
		"it stays":               {edit: deployingB(dropsBoth), deploy: "b", warning: "Secret taken stays"},
		"a move":                 {edit: deployingB(dropsBoth, moves), refusal: "take_ownership: true"},
		"in check mode too":      {edit: deployingB(dropsBoth, moves, inCheckMode), refusal: "take_ownership: true"},
		"a move that is allowed": {edit: deployingB(dropsBoth, moves, taking), deploy: "b", warning: "Secret taken stays"},
	})

	w := newWorld()
	deployingB(dropsBoth)(w)
	assert.DeepEqual(t, w.plan(t).Diff.Changes, []drift.Change{{Ref: own, Action: drift.Delete}})
}
