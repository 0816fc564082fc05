// Package store keeps a package's receipts and zarf's record of it in step, through a run that
// may be killed at any point.
//
// A run that changes a package calls Load, voids the receipts concerned, and calls Begin. When zarf has ended it puts
// the new receipts in, and calls Commit.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Store is where one package's receipts and record are kept.
type Store struct {
	// Client is nil for the store on this host, which holds receipts and no record.
	Client  *kube.Client
	Subject receipt.Subject
	// Env is the task's, which says where the store on this host is.
	Env environ.Env
}

func (s Store) receipts() receipt.Store {
	if s.Client == nil {
		return receipt.OnHost(s.Env, s.Subject)
	}
	return receipt.InCluster(s.Client.Typed, s.Subject)
}

// Load reads the store. order lists the package's components, if they are known.
func (s Store) Load(ctx context.Context, order []string) (contents Contents, err error) {
	var group sync.WaitGroup
	var receiptsErr error
	group.Go(func() { contents.Receipts, receiptsErr = s.receipts().Load(ctx) })
	if s.Client != nil {
		contents.Record, err = record.Load(ctx, s.Client.Zarf, s.Subject)
	}
	// Where both fail, the same one is reported each time.
	group.Wait()
	if err != nil || receiptsErr != nil {
		return Contents{}, cmp.Or(err, receiptsErr)
	}
	if mentionsOutputs(contents.Receipts) {
		stored, err := s.loadOutputs(ctx)
		if err != nil {
			return Contents{}, err
		} else if stored != nil {
			contents.Outputs, contents.besideOutputs = stored.Outputs, stored.Unknown
			contents.earlierOutputs = stored.Earlier
		}
	}
	contents.Record, err = record.WithBackup(contents.Record, contents.Receipts, order)
	return contents, err
}

// Begin stores the receipts with a backup of the record, from which the next Load restores what zarf overwrites.
func (s Store) Begin(ctx context.Context, contents Contents) error {
	return s.begin(ctx, contents, nil)
}

// BeginDeploy is Begin for a deploy, which outdates some of what a newer zarf has recorded.
// An init also writes zarf's state.
func (s Store) BeginDeploy(ctx context.Context, contents Contents, deploy versionskew.Deploy, isInit bool) error {
	if isInit && s.Client != nil {
		if err := BackUpState(ctx, s.Client.Zarf); err != nil {
			return err
		}
	}
	return s.begin(ctx, contents, &deploy)
}

func (s Store) begin(ctx context.Context, contents Contents, deploy *versionskew.Deploy) error {
	contents.VoidOutdated()
	if err := record.BackUp(contents.Receipts, contents.Record); err != nil {
		return err
	}
	// The receipts come first, so that after a kill the next run knows that there is something to restore.
	if err := s.SaveReceipts(ctx, contents); err != nil || contents.Record == nil {
		return err
	}
	return s.prepareRecord(ctx, contents.Record, deploy)
}

// Commit stores the record, if there is one, and then the receipts without its backup.
func (s Store) Commit(ctx context.Context, contents Contents) error {
	contents.Receipts.EarlierRecord = nil
	if contents.Record != nil {
		contents.Receipts.RecordDigest = contents.Record.Digest
		if err := s.commitRecord(ctx, contents.Record); err != nil {
			return err
		}
		if contents.Record.Data.IsInitConfig() {
			if err := RestoreState(ctx, s.Client.Zarf); err != nil {
				return err
			}
		}
	}
	return s.SaveReceipts(ctx, contents)
}

// SaveReceipts stores the receipts, and the outputs that they vouch for.
func (s Store) SaveReceipts(ctx context.Context, contents Contents) error {
	if err := s.saveOutputs(ctx, contents); err != nil {
		return fmt.Errorf("saving the outputs: %w", err)
	}
	return s.receipts().Save(ctx, contents.Receipts)
}

// ForgetHost removes what this host holds of the package, whichever store this is.
func (s Store) ForgetHost(ctx context.Context) error {
	s.Client = nil
	return errors.Join(s.deleteOutputs(ctx), receipt.OnHost(s.Env, s.Subject).Forget())
}

// Locker returns the lock that guards the store. All init packages share one, as they share zarf's state.
func (s Store) Locker(task *module.Task, locking lease.Locking, isInit bool) flow.Locker {
	switch {
	case s.Client == nil:
		return flow.OnHost(func(ctx context.Context) (*lease.Lock, error) {
			return locking.AcquireFile(ctx, task, receipt.OnHost(task.Env, s.Subject).Path()+".lock")
		})
	case isInit:
		return flow.OnLease(task, locking, s.Client.Typed, lease.Init)
	}
	return flow.OnLease(task, locking, s.Client.Typed, s.Subject.Name())
}
