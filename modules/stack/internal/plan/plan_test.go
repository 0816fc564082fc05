package plan

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
)

func TestWhichFailedPreviewRefusesTheStack(t *testing.T) {
	changes := func(it *Item) { it.Changed = true }
	acts := func(it *Item) { it.Changed, it.Summary.Supply.Opaque = true, true }
	for name, row := range map[string]struct {
		first, second func(*Item)
		fault         stackitem.Fault
		want          bool
	}{
		"a conflict":                    {first: changes, fault: stackitem.ForGood, want: true},
		"whatever an action does":       {first: acts, fault: stackitem.ForGood, want: true},
		"an invalid object":             {first: changes, fault: stackitem.UnlessActedOn, want: true},
		"which an action may allow":     {first: acts, fault: stackitem.UnlessActedOn},
		"a missing base image":          {fault: stackitem.ForNow, want: true},
		"which an earlier one may push": {first: changes, fault: stackitem.ForNow},
		"an error with no plan":         {first: changes},
		"after an earlier phase":        {first: func(it *Item) { it.Changed, it.Node.Package = true, "second" }, fault: stackitem.ForGood},
		"while another run is at work":  {second: func(it *Item) { it.Summary.Contended = true }, fault: stackitem.ForGood},
		"an unmet prerequisite":         {second: func(it *Item) { it.IsUnmet = true }, want: true},
		"that is waited for":            {second: func(it *Item) { it.IsUnmet, it.Waits = true, true }},
	} {
		items := []Item{
			{Node: graph.Node{Package: "first"}},
			{Node: graph.Node{Package: "second"}, Earlier: []int{0}, Failed: true, Summary: stackitem.Summary{Fault: row.fault}},
		}
		for at, edit := range []func(*Item){row.first, row.second} {
			if edit != nil {
				edit(&items[at])
			}
		}
		p, err := For("stack", items, nil)
		assert.NilError(t, err)
		assert.Check(t, p.Refuses(1) == row.want && p.Digest == "", name)
	}
}

func TestWhichObjectsMove(t *testing.T) {
	job := kube.Ref{Group: "batch", Kind: "Job", Namespace: "ns", Name: "load"}
	claim := kube.Ref{Kind: "PersistentVolumeClaim", Namespace: "ns", Name: "data"}
	for name, row := range map[string]struct {
		ref                                 kube.Ref
		toEarlier, unfit, removes, isRemote bool
		want                                bool
	}{
		"to a later package":          {ref: job, want: true},
		"to an earlier one":           {ref: job, toEarlier: true, want: true},
		"on another cluster":          {ref: job, isRemote: true},
		"unfit, and so made anew":     {ref: job, unfit: true},
		"unfit, with data":            {ref: claim, unfit: true, want: true},
		"unfit, and not yet deleted":  {ref: job, unfit: true, toEarlier: true, want: true},
		"after a removal":             {ref: job, removes: true},
		"data that the removal keeps": {ref: claim, removes: true, want: true},
	} {
		var giver, taker Item
		giver.Node.Absent = row.removes
		giver.Summary.Offer.Drops = map[kube.Ref]string{row.ref: "ns/old"}
		giver.Summary.Kept = ownership.Kept{{Ref: claim}}
		taker.Summary.Offer.Wants = map[kube.Ref]string{row.ref: "ns/new"}
		if row.unfit {
			taker.Summary.Offer.Unfit = []kube.Ref{row.ref}
		}
		if row.isRemote {
			taker.Node.Cluster = "other"
		}
		items := []Item{giver, taker}
		if row.toEarlier {
			slices.Reverse(items)
		}
		moves := Fitting(FindMoves(items), items)
		assert.Check(t, (len(moves) == 1 && moves[0].Release == "ns/new") == row.want, name)
	}
}
