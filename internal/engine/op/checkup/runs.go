package checkup

import (
	"fmt"
	"slices"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/base/leasewatch"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
)

const (
	// helmTime is zarf's default timeout. Another tool's release is left in peace for that long.
	helmTime = 15 * time.Minute
	// longestRun is when a run that still holds its lock is more likely hung than slow.
	longestRun = 2 * time.Hour
)

func (j *judge) isAtWork(name string) bool {
	return slices.ContainsFunc(j.Locks, func(lock lease.Holding) bool { return lock.Alive && lock.Name == name })
}

func (j *judge) isPruning() bool      { return j.isAtWork(lease.Prune) }
func (j *judge) isInitialising() bool { return j.isAtWork(lease.Init) }

func (j *judge) releases() {
	for _, release := range j.Unsettled {
		problem := fmt.Sprintf("The Helm release %s has been %s since %s, and Helm upgrades no such release.",
			release.Key(), release.Status, timeOf(release.Since))
		isLate := j.Now.Sub(release.Since) > helmTime
		switch {
		case release.Owner.Package == "" && isLate:
			j.find(ReleaseStuck, Warning,
				"zarf did not deploy it. If nothing is at work on it, roll it back with the tool that did.",
				"%s", problem)
		case release.Owner.Package == "", j.isAtWork(release.Owner.Name()), j.isInitialising():
		default:
			// A zarf that someone runs by hand takes no lock, so at first it may still be at work.
			j.find(ReleaseStuck, criticalIf(isLate),
				"If no Helm or zarf is at work on it, run the task of the package "+release.Owner.Package+
					" with recover_pending: true, which uninstalls nothing.", "%s", problem)
		}
	}
}

func (j *judge) locks() {
	for _, lock := range j.Locks {
		deletion := fmt.Sprintf("`kubectl delete lease %s --namespace=zarf`", lock.Name)
		switch {
		case lock.Alive && lock.For > longestRun:
			j.find(LockStuck, Warning, "If that run is hung, interrupt it on its host, and run its task again.",
				"%s has held the Lease zarf/%s for %s, and other runs wait for it.",
				lock.Holder, lock.Name, lock.For.Truncate(time.Minute))
		case lock.Alive:
		case lock.Term > leasewatch.Term:
			j.find(LockStuck, Warning, "If that run has ended, free the lock with "+deletion+".",
				"The Lease zarf/%s is held by %s, which does not renew it, and a run would wait up to %s for it.",
				lock.Name, lock.Holder, lock.Term)
		default:
			j.find(LockStuck, Warning,
				"Run that task again, which takes the lock over. If the task is ok, delete it with "+deletion+".",
				"The Lease zarf/%s is held by %s, which no longer renews it, so that run was killed midway.",
				lock.Name, lock.Holder)
		}
	}
}
