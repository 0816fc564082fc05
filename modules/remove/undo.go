package remove

import (
	"context"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// prepareUndo gives a stack that is all or nothing the way to bring back what is about to go.
// There is none for an init package, or for one of which the cluster has no record.
func (r *removal) prepareUndo(ctx context.Context, s *observed, p plan) error {
	stack, main := stackitem.From(ctx), s.main()
	if !stack.AllOrNothing || main.Record == nil || main.Record.Data.IsInitConfig() {
		return nil
	}
	removal := rollingback.Removal{
		Store: main.Store, Contents: main.Contents, Releases: p.uninstalls(),
		Params: rollingback.Params{Locking: r.params.Locking, Timeout: r.params.Timeout},
	}
	for _, going := range p.going {
		removal.Components = append(removal.Components, going.Name)
		if going.runsCommands() {
			removal.ActionsRun = append(removal.ActionsRun, going.Name)
		}
	}
	reversal, err := removal.Reversal(ctx)
	if err != nil {
		return fmt.Errorf("nothing was removed, since rollback_on_failure could not read what it would return to: %w",
			err)
	}
	stack.Summary.Reversal = reversal
	return nil
}
