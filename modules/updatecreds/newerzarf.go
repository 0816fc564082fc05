package updatecreds

import (
	"context"
	"errors"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// restoreTime bounds the restoring of zarf's state, which goes on after an interrupt.
const restoreTime = time.Minute

// prepareForZarf makes what a newer zarf wrote readable to the linked one, and keeps what that would drop.
func (u *update) prepareForZarf(ctx context.Context, s *observed) error {
	// zarf looks for the init package among all the records, and fails on any that is compressed.
	if u.service != git && s.staysInternal {
		if err := record.DecompressAll(ctx, u.client.Zarf); err != nil {
			return err
		}
	}
	return store.BackUpState(ctx, u.client.Zarf)
}

// restoreAfter restores zarf's state after a failed update too, since the next run may be long in coming.
func (u *update) restoreAfter(lock *lease.Lock, failure error) error {
	if failure == nil || lock.Lost() != nil {
		return failure
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(lock.Context), restoreTime)
	defer stop()
	return errors.Join(failure, store.RestoreState(ctx, u.client.Zarf))
}
