package flow

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// pruneGuard is a task's part in keeping zarf's registry writable.
type pruneGuard struct {
	task    *module.Task
	locking lease.Locking
	client  kubernetes.Interface

	// mark is from before the registry was observed.
	mark maintenance.Mark
	// recovered says that the task has made the registry writable again, and gaveUp that it could not.
	recovered, gaveUp bool
}

// guarded is the Locker of a task that reaches a cluster.
type guarded interface{ guard() *pruneGuard }

func (g *pruneGuard) guard() *pruneGuard { return g }

// Unleased is for a task that reaches a cluster and takes no Lease there.
// It only sees to a registry that a prune has made read-only.
func Unleased(task *module.Task, locking lease.Locking, client kubernetes.Interface) Locker {
	return struct {
		unlocked
		*pruneGuard
	}{pruneGuard: &pruneGuard{task: task, locking: locking, client: client}}
}

// findMark takes a mark that cannot be read for none: the task's own requests will say what is wrong with the cluster.
func (g *pruneGuard) findMark(ctx context.Context) maintenance.Mark {
	mark, _ := memo.Get(ctx, "prune mark", func() (maintenance.Mark, error) { return maintenance.Find(ctx, g.client) })
	return mark
}

// outlastPrune sees the registry writable again, whether its prune is still running or was killed.
// It reports whether what was observed before is out of date.
func (g *pruneGuard) outlastPrune(ctx context.Context) (outdated bool, _ error) {
	if g.mark = g.findMark(ctx); !g.mark.ReadOnly {
		return false, nil
	}
	if g.task.CheckMode {
		lease.Contended(ctx, g.task, g.client, lease.Prune)
		g.recovered = maintenance.Recover(ctx, g.task, g.client)
		return maintenance.AwaitRestart(ctx, g.client), nil
	}
	if err := g.locking.AwaitPrune(ctx, g.task, g.client); err != nil {
		return false, err
	}
	g.mark = g.recoverRegistry(ctx)
	return true, nil
}

// recoverRegistry is for when no prune is running. It returns the mark as it leaves it.
func (g *pruneGuard) recoverRegistry(ctx context.Context) maintenance.Mark {
	mark := g.findMark(ctx)
	if !mark.ReadOnly || g.gaveUp {
		return mark
	}
	g.gaveUp = !maintenance.Recover(ctx, g.task, g.client)
	g.recovered = g.recovered || !g.gaveUp
	return g.findMark(ctx)
}
