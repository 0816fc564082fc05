package flow

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/memo"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

// findMark takes a mark that cannot be read for none: the task's own requests will say what is wrong with the cluster.
func (l *leaseLocker) findMark(ctx context.Context) maintenance.Mark {
	mark, _ := memo.Get(ctx, "prune mark", func() (maintenance.Mark, error) { return maintenance.Find(ctx, l.client) })
	return mark
}

// outlastPrune sees the registry writable again, whether its prune is still running or was killed.
// It reports whether what was observed before is out of date.
func (l *leaseLocker) outlastPrune(ctx context.Context) (outdated bool, _ error) {
	if l.mark = l.findMark(ctx); !l.mark.ReadOnly {
		return false, nil
	}
	if l.task.CheckMode {
		lease.Contended(ctx, l.task, l.client, lease.Prune)
		l.recovered = maintenance.Recover(ctx, l.task, l.client)
		return false, nil
	}
	if err := l.locking.AwaitPrune(ctx, l.task, l.client); err != nil {
		return false, err
	}
	l.mark = l.recoverRegistry(ctx)
	return true, nil
}

// recoverRegistry is for when no prune is running. It returns the mark as it leaves it.
func (l *leaseLocker) recoverRegistry(ctx context.Context) maintenance.Mark {
	mark := l.findMark(ctx)
	if !mark.ReadOnly || l.gaveUp {
		return mark
	}
	l.gaveUp = !maintenance.Recover(ctx, l.task, l.client)
	l.recovered = l.recovered || !l.gaveUp
	return l.findMark(ctx)
}
