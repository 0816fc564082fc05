package lease

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/base/leasewatch"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Prune is the Lease of a registry prune, which excludes every other. Each side takes its own Lease before it looks
// for the other's, so they cannot both go ahead.
// Where they meet, the prune keeps its Lease and the other run steps back.
const Prune = maintenance.Prune

// prefix starts the name of every Lease but Prune.
const prefix = "zarf-ansible."

// AwaitPrune returns when no prune is running.
func (o Locking) AwaitPrune(ctx context.Context, task *module.Task, client kubernetes.Interface) error {
	var watch leasewatch.Watch
	_, err := o.await(ctx, task, "the Lease "+namespace+"/"+Prune, func() (string, error) {
		return watch.Holder(ctx, client.CoordinationV1().Leases(namespace), Prune)
	})
	return err
}

func (o Locking) acquireBesidePrune(
	ctx context.Context, task *module.Task, client kubernetes.Interface, name string,
) (*Lock, error) {
	for waited := false; ; waited = true {
		lock, err := o.acquire(ctx, task, client, name)
		if err != nil {
			return nil, err
		}
		holder, err := new(leasewatch.Watch).Holder(ctx, client.CoordinationV1().Leases(namespace), Prune)
		if err == nil && holder == "" {
			lock.Waited = lock.Waited || waited
			return lock, nil
		}
		lock.Release()
		if err != nil {
			return nil, fmt.Errorf("looking for a registry prune: %w", err)
		}
		if err := o.AwaitPrune(ctx, task, client); err != nil {
			return nil, err
		}
	}
}

// acquireForPrune also waits for the runs that are at work.
func (o Locking) acquireForPrune(ctx context.Context, task *module.Task, client kubernetes.Interface) (*Lock, error) {
	lock, err := o.acquire(ctx, task, client, Prune)
	if err != nil {
		return nil, err
	}
	leases, watches := client.CoordinationV1().Leases(namespace), map[string]*leasewatch.Watch{}
	waited, err := o.await(lock.Context, task, "a package's Lease", func() (busy string, _ error) {
		all, err := leases.List(lock.Context, metav1.ListOptions{})
		if err != nil {
			return "", err
		}
		for _, other := range all.Items {
			if !strings.HasPrefix(other.Name, prefix) {
				continue
			}
			watches[other.Name] = cmp.Or(watches[other.Name], &leasewatch.Watch{})
			if holder, err := watches[other.Name].Holder(lock.Context, leases, other.Name); err != nil {
				return "", err
			} else if holder != "" {
				busy = fmt.Sprintf("%s, as %s/%s", holder, namespace, other.Name)
			}
		}
		return busy, nil
	})
	if err != nil {
		lock.Release()
		return nil, err
	}
	lock.Waited = lock.Waited || waited
	return lock, nil
}
