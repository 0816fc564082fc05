package stack

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/graph"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
)

// previewAll previews every item at once, as if it were alone. Then, in order, it looks again at each whose
// verdict the items before it could change. Last, it judges the prerequisites of all.
func (s *stack) previewAll(ctx context.Context) {
	s.task.Progress.Step("checking %s", count(len(s.items), "package"))
	final := make([]chan struct{}, len(s.items))
	for at := range final {
		final[at] = make(chan struct{})
	}
	await := func(places []int) {
		for _, place := range places {
			<-final[place]
		}
	}
	var group sync.WaitGroup
	previewed := make([]bool, len(s.items))
	sharing, endSharing := artifact.ShareConnections(ctx)
	for at, it := range s.items {
		ctx := memo.With(sharing, s.firstAnswers(it.node.Cluster, it))
		group.Go(func() {
			defer close(final[at])
			// A skipped item is looked at only for its outputs.
			if it.skipped && len(it.exports) == 0 {
				await(s.after[at])
				return
			}
			await(s.providers(at))
			c, err := s.call(at)
			if err == nil && !it.skipped && it.refusal == nil {
				it.refusal = s.unknownImport(at, c)
			}
			var alone *outcome
			if err = cmp.Or(it.refusal, it.unread, err); err != nil {
				alone = failure(err)
			} else {
				s.read(func() { alone = s.runModule(ctx, it, c, stackitem.Context{}, true) })
			}
			await(s.after[at])
			if err == nil {
				alone = s.reconsider(ctx, at, c, alone)
				previewed[at] = true
			}
			it.planned, it.latest = alone, alone
		})
	}
	group.Wait()
	endSharing()
	s.previewMoves(ctx, previewed)
	s.judgeAll(ctx, previewed)
	s.dropWarningsOfSharedValues()
}

// firstAnswers holds what an item's login has read of a cluster before anything is written.
func (s *stack) firstAnswers(cluster string, it *item) *memo.Table {
	// A kubeconfig's path may be relative to the item's directory.
	login := cluster + text(it.own["directory"])
	s.answers[login] = cmp.Or(s.answers[login], &memo.Table{})
	return s.answers[login]
}

// reconsider corrects a preview for what the items before it will have done.
func (s *stack) reconsider(ctx context.Context, at int, c call, alone *outcome) *outcome {
	supply, _, changes := s.supplyFor(at)
	if changes && (alone.answer.Failed || len(alone.answer.Warnings) > 0 || supply.MayAlter(alone.summary.Supply)) {
		s.read(func() { alone = s.runModule(ctx, s.items[at], c, stackitem.Context{Supply: supply}, true) })
	}
	return alone
}

// previewMoves looks again at the items between which objects move, now that each can be told of the other.
// An object that its taker cannot adopt as it is goes back to being deleted and made anew, where that loses nothing.
func (s *stack) previewMoves(ctx context.Context, previewed []bool) {
	moves := plan.FindMoves(s.previews())
	for _, move := range moves {
		first, second := min(move.From, move.To), max(move.From, move.To)
		if !slices.Contains(s.after[second], first) {
			s.after[second] = append(slices.Clip(s.after[second]), first)
		}
	}
	for told := 0; len(moves) != told; moves = plan.Fitting(moves, s.previews()) {
		told = len(moves)
		for at, it := range s.items {
			own := plan.MovesOf(moves, at)
			if !previewed[at] || len(own.Gives)+len(own.Takes)+len(it.moves.Gives)+len(it.moves.Takes) == 0 {
				continue
			}
			it.moves = own
			c, err := s.call(at)
			supply, _, _ := s.supplyFor(at)
			if err == nil {
				it.planned = s.runModule(ctx, it, c, stackitem.Context{Supply: supply}, true)
				it.latest = it.planned
			}
		}
	}
}

// judgeAll adds to each preview the verdict on its prerequisites, given what the items before it will supply.
func (s *stack) judgeAll(ctx context.Context, previewed []bool) {
	verdicts := make([]*outcome, len(s.items))
	var group sync.WaitGroup
	for at, it := range s.items {
		_, supplied, changes := s.supplyFor(at)
		switch isFinal := s.task.CheckMode || s.params.PlanDigest != ""; {
		case !previewed[at]:
		case isFinal && !changes && s.prerequisitesWait(it) > 0: // Any other run waits when the item's turn comes.
			group.Go(func() { verdicts[at] = s.judgePrerequisites(ctx, it, supplied, true) })
		default:
			group.Go(func() { s.read(func() { verdicts[at] = s.judgePrerequisites(ctx, it, supplied, false) }) })
		}
	}
	group.Wait()
	for at, verdict := range verdicts {
		if verdict != nil {
			s.items[at].planned.after(verdict)
		}
	}
}

// supplyFor sums up the previews of the items that come before one on its cluster. One that failed is taken to succeed
// once it is put right, so that its fault is not reported again for each that needs it.
func (s *stack) supplyFor(at int) (supply stackitem.Supply, supplied prerequisite.Supplied, changes bool) {
	for _, place := range graph.Ancestors(s.after, at) {
		earlier := s.items[place]
		if earlier.skipped || earlier.node.Cluster != s.items[at].node.Cluster || earlier.planned.idle() {
			continue
		}
		changes = true
		summary := earlier.planned.summary
		own := summary.Supply
		own.Opaque = own.Opaque || (!summary.Planned && !summary.Foreseen)
		if !earlier.absent {
			own.CRDs = earlier.node.Provides.CRDs
			supplied.Packages = append(supplied.Packages, order.Deployed{
				Name: earlier.pkg.name, Version: earlier.pkg.version,
			})
			supplied.Removed = slices.DeleteFunc(supplied.Removed, func(name string) bool {
				return name == earlier.pkg.name
			})
		} else if len(own.Removed) > 0 {
			supplied.Removed = append(supplied.Removed, earlier.pkg.name)
			supplied.Packages = slices.DeleteFunc(supplied.Packages, func(d order.Deployed) bool {
				return d.Name == earlier.pkg.name
			})
		}
		supply.Add(own)
	}
	supplied.Objects = supply.Objects()
	supplied.CRDs = supply.CRDs
	supplied.Opaque = supply.Opaque
	supplied.NewCluster = supply.NewCluster
	return supply, supplied, changes
}

// endWithPreviews gives each item its status where nothing is applied. Only check mode calls one changed.
func (s *stack) endWithPreviews() {
	isPreview := s.task.CheckMode
	for at, it := range s.items {
		switch {
		case it.skipped:
			it.status = statusSkipped
		case it.latest.answer.Failed &&
			(isPreview || it.refusal != nil || s.plan.Refuses(at) || s.params.PlanDigest != ""):
			it.status = statusFailed
		case !it.latest.answer.Failed && !it.latest.answer.Changed:
			it.status = statusOK
		case isPreview:
			it.status = statusChanged
		default:
			it.block(fmt.Sprintf("not started, as the stack is refused; its preview says: %s", it.latest.answer.Msg))
		}
	}
}
