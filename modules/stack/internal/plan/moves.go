package plan

import (
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// Move is an object that one item drops and another has in its new build. From and To are their places.
type Move struct {
	Ref      kube.Ref
	From, To int
	// Release is the one that takes it.
	Release string
}

// FindMoves lets each such object change hands, where it would be deleted and made anew, or refused as another's.
func FindMoves(items []Item) []Move {
	var moves []Move
	for to, taker := range items {
		wants := taker.Summary.Offer.Wants
		for _, ref := range slices.SortedFunc(maps.Keys(wants), kube.Ref.Compare) {
			from := slices.IndexFunc(items, func(giver Item) bool {
				return giver.Summary.Offer.Drops[ref] != "" && giver.Node.Cluster == taker.Node.Cluster
			})
			isTaken := func(move Move) bool { return move.From == from && move.Ref == ref }
			if from < 0 || from == to || slices.ContainsFunc(moves, isTaken) {
				continue
			}
			// Whoever lists a removal first wants a fresh start, with nothing but the data that stays.
			if giver := items[from]; giver.Node.Absent && !giver.IsPruned && from < to && !giver.Summary.Kept.Has(ref) {
				continue
			}
			moves = append(moves, Move{Ref: ref, From: from, To: to, Release: wants[ref]})
		}
	}
	return moves
}

// Fitting drops the moves that their takers have found unfit, where the giver comes first and can delete the object
// with no loss of data.
func Fitting(moves []Move, items []Item) []Move {
	return slices.DeleteFunc(slices.Clone(moves), func(move Move) bool {
		isUnfit := slices.Contains(items[move.To].Summary.Offer.Unfit, move.Ref)
		return isUnfit && move.From < move.To && !ownership.HoldsData(move.Ref)
	})
}

// MovesOf is one item's part in the moves.
func MovesOf(moves []Move, at int) stackitem.Moves {
	own := stackitem.Moves{Gives: map[kube.Ref]string{}, Takes: map[kube.Ref]string{}}
	for _, move := range moves {
		switch at {
		case move.From:
			own.Gives[move.Ref] = move.Release
		case move.To:
			own.Takes[move.Ref] = move.Release
		}
	}
	return own
}
