// Package lease lets one run at a time change a package, with a Kubernetes Lease in the zarf namespace.
package lease

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/leasewatch"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const (
	namespace = "zarf"
	// Init is the one Lease of all init packages and of credential updates, which share zarf's state.
	Init = "zarf-ansible.init"

	duration   = leasewatch.Term
	renewEvery = 3 * time.Second
	// giveUpAfter is shorter than duration, so that a holder has stopped before another can start.
	giveUpAfter = 20 * time.Second
	// longestOutage takes its place when the run restarts the API itself.
	longestOutage = 10 * time.Minute
)

// Locking is the parameter group of a module that locks.
type Locking struct {
	LockTimeout time.Duration `param:"lock_timeout" default:"15m" doc:"How long to wait while another run is changing the same package: seconds, or a duration such as 30m."`
}

// Lock is a held lock.
type Lock struct {
	// Context ends with its parent, or when the lock is lost.
	Context context.Context
	// Waited says that another run held the lock first.
	Waited bool

	patient atomic.Bool
	lost    func() error
	release func()
}

// Lost returns why the lock is no longer held, or nil while it is. A run that has lost it must write nothing more.
func (l *Lock) Lost() error { return l.lost() }

// ExpectOutage keeps the run going for some minutes while the API does not answer, because the run itself restarts it.
// It still stops as soon as it learns that another run has the Lease.
func (l *Lock) ExpectOutage() { l.patient.Store(true) }

// Release gives the lock up. If that fails, it lapses.
func (l *Lock) Release() { l.release() }

// Contended reports whether a run holds the Lease, or held it when it died. While one is at work, what we see is half
// done, and neither a plan nor an error can be trusted. Check mode never waits, so it gets a warning.
func Contended(ctx context.Context, task *module.Task, client kubernetes.Interface, name string) bool {
	current, err := client.CoordinationV1().Leases(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil || holderOf(current) == "" {
		return false
	}
	if task.CheckMode {
		task.Warn("the Lease %s/%s is held by %s, so this prediction may already be out of date",
			namespace, name, holderOf(current))
	}
	return true
}

func holderOf(lease *coordinationv1.Lease) string {
	return ptr.Deref(lease.Spec.HolderIdentity, "")
}

// Acquire takes the named Lease, and creates the zarf namespace for it if need be. No other is held beside Prune.
func (o Locking) Acquire(
	ctx context.Context, task *module.Task, client kubernetes.Interface, name string,
) (*Lock, error) {
	if name == Prune {
		return o.acquireForPrune(ctx, task, client)
	}
	return o.acquireBesidePrune(ctx, task, client, name)
}

func (o Locking) acquire(
	ctx context.Context, task *module.Task, client kubernetes.Interface, name string,
) (*Lock, error) {
	host, _ := os.Hostname()
	c := &contender{
		client: client, name: name, identity: fmt.Sprintf("%s (pid %d, run %.6s)", host, os.Getpid(), rand.Text()),
	}
	waited, err := o.await(ctx, task, "the Lease "+namespace+"/"+name, func() (string, error) { return c.try(ctx) })
	if err != nil {
		return nil, err
	}
	lock := c.hold(ctx)
	lock.Waited = waited
	return lock, nil
}

// await calls try until it names no other holder.
func (o Locking) await(
	ctx context.Context, task *module.Task, what string, try func() (string, error),
) (waited bool, err error) {
	for deadline := time.Now().Add(o.LockTimeout); ; waited = true {
		holder, err := try()
		switch {
		case err != nil:
			return waited, fmt.Errorf("taking %s: %w", what, err)
		case holder == "":
			return waited, nil
		case !time.Now().Before(deadline):
			return waited, fmt.Errorf(
				"%s is held by %s, and lock_timeout (%s) has passed; let that run finish, or raise lock_timeout. "+
					"A dead run's lock lapses within 30 seconds", what, holder, o.LockTimeout)
		}
		task.Progress.Step("waiting for %s, held by %s", what, holder)
		select {
		case <-ctx.Done():
			return waited, context.Cause(ctx)
		case <-time.After(leasewatch.Interval):
		}
	}
}

type contender struct {
	client         kubernetes.Interface
	name, identity string
	watch          leasewatch.Watch
}

// try takes the Lease, or names who has it.
func (c *contender) try(ctx context.Context) (holder string, err error) {
	leases := c.client.CoordinationV1().Leases(namespace)
	now := metav1.NowMicro()
	ours := coordinationv1.LeaseSpec{
		HolderIdentity: &c.identity, LeaseDurationSeconds: new(int32(duration / time.Second)),
		AcquireTime: &now, RenewTime: &now,
	}
	current, err := leases.Get(ctx, c.name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		err = c.create(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: c.name}, Spec: ours})
	case err != nil:
		return "", err
	case holderOf(current) != "" && !c.watch.Lapsed(current):
		return holderOf(current), nil
	default:
		current.Spec = ours
		_, err = leases.Update(ctx, current, metav1.UpdateOptions{})
	}
	if apierrors.IsAlreadyExists(err) || apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return "a run that started at the same moment", nil
	}
	return "", err
}

func (c *contender) create(ctx context.Context, lease *coordinationv1.Lease) error {
	leases := c.client.CoordinationV1().Leases(namespace)
	if _, err := leases.Create(ctx, lease, metav1.CreateOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	// zarf adopts a bare namespace.
	bare := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	if _, err := c.client.CoreV1().Namespaces().Create(ctx, bare, metav1.CreateOptions{}); err != nil &&
		!apierrors.IsAlreadyExists(err) {
		return err
	}
	_, err := leases.Create(ctx, lease, metav1.CreateOptions{})
	return err
}
