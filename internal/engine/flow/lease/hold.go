package lease

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

var errTaken = errors.New("another run took it, or it was deleted")

// hold renews the Lease until it is released. An interrupt does not end that: the run still has to repair its record.
func (c *contender) hold(parent context.Context) *Lock {
	work, stopWork := context.WithCancelCause(parent)
	renewing, stopRenewing := context.WithCancel(context.WithoutCancel(parent))
	lock, done := &Lock{Context: work}, make(chan struct{})
	var loss error
	go func() {
		err := c.keepRenewing(renewing, lock.patient.Load)
		if err != nil {
			loss = fmt.Errorf("%w, having lost the Lease %s/%s, so run the task again: %w",
				zarfcli.ErrStopNow, namespace, c.name, kube.Explain(err))
		}
		close(done)
		if loss != nil {
			stopWork(loss)
		}
	}()
	lock.lost = func() error {
		select {
		case <-done:
			return loss
		default:
			return nil
		}
	}
	lock.release = func() {
		stopRenewing()
		<-done
		stopWork(nil)
		if loss == nil {
			c.give(context.WithoutCancel(parent))
		}
	}
	return lock
}

func (c *contender) keepRenewing(ctx context.Context, patient func() bool) error {
	for renewed := time.Now(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(renewEvery):
		}
		started := time.Now()
		// A process that was suspended past its term still asks once, and so learns whether the Lease is its own.
		attempt, cancel := context.WithTimeout(ctx, max(renewEvery, giveUpAfter-time.Since(renewed)))
		err := c.renew(attempt)
		cancel()
		switch {
		case errors.Is(err, context.Canceled):
			return nil
		case err == nil:
			renewed = started
		case patient() && !errors.Is(err, errTaken) && time.Since(renewed) < longestOutage:
		case errors.Is(err, errTaken), time.Since(renewed) >= giveUpAfter-renewEvery:
			return err
		}
	}
}

func (c *contender) renew(ctx context.Context) error {
	leases := c.client.CoordinationV1().Leases(namespace)
	current, err := leases.Get(ctx, c.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || (err == nil && holderOf(current) != c.identity) {
		return errTaken
	} else if err != nil {
		return err
	}
	current.Spec.RenewTime = new(metav1.NowMicro())
	_, err = leases.Update(ctx, current, metav1.UpdateOptions{})
	return err
}

func (c *contender) give(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*renewEvery)
	defer cancel()
	leases := c.client.CoordinationV1().Leases(namespace)
	if current, err := leases.Get(ctx, c.name, metav1.GetOptions{}); err == nil && holderOf(current) == c.identity {
		_ = leases.Delete(ctx, c.name, *metav1.NewRVDeletionPrecondition(current.ResourceVersion))
	}
}
