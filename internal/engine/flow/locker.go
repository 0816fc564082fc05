package flow

import (
	"context"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Locker is a lock that has yet to be taken.
type Locker interface {
	// Contended reports whether another run is known to hold it.
	Contended(ctx context.Context) bool
	Acquire(ctx context.Context) (*lease.Lock, error)
}

// OnLease locks with a Lease in the cluster.
// A task that does so also waits for a registry prune, and finishes for one that was killed.
func OnLease(task *module.Task, locking lease.Locking, client kubernetes.Interface, name string) Locker {
	return &leaseLocker{pruneGuard{task: task, locking: locking, client: client}, name}
}

type leaseLocker struct {
	pruneGuard
	name string
}

func (l *leaseLocker) Contended(ctx context.Context) bool {
	return lease.Contended(ctx, l.task, l.client, l.name) ||
		(l.name != lease.Prune && lease.Contended(ctx, l.task, l.client, lease.Prune))
}

func (l *leaseLocker) Acquire(ctx context.Context) (*lease.Lock, error) {
	lock, err := l.locking.Acquire(ctx, l.task, l.client, l.name)
	if err == nil && l.recoverRegistry(lock.Context) != l.mark {
		lock.Waited = true // A prune has come and gone.
	}
	return lock, err
}

// OnHost locks with a function that takes a lock on this host, whose holder cannot be asked for beforehand.
func OnHost(acquire func(ctx context.Context) (*lease.Lock, error)) Locker {
	return &hostLocker{acquire}
}

type hostLocker struct {
	acquire func(ctx context.Context) (*lease.Lock, error)
}

func (*hostLocker) Contended(context.Context) bool { return false }

func (l *hostLocker) Acquire(ctx context.Context) (*lease.Lock, error) { return l.acquire(ctx) }

type unlocked struct{}

func (unlocked) Contended(context.Context) bool { return false }

func (unlocked) Acquire(ctx context.Context) (*lease.Lock, error) {
	return lease.Held(ctx, func() {}), nil
}
