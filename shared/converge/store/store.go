// Package store keeps a package's receipts and zarf's record of it in step, through a run that may be killed at any point.
//
// A run that changes a package calls Load, voids the receipts concerned, and calls Begin. When zarf has ended it puts
// the new receipts in, and calls Commit.
package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/flow"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/environ"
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
	var group errgroup.Group
	group.Go(func() (err error) { contents.Receipts, err = s.receipts().Load(ctx); return err })
	if s.Client != nil {
		group.Go(func() (err error) { contents.Record, err = record.Load(ctx, s.Client.Zarf, s.Subject); return err })
	}
	if err := group.Wait(); err != nil {
		return Contents{}, err
	}
	contents.Record, err = record.WithBackup(contents.Record, contents.Receipts, order)
	return contents, err
}

// Begin stores the receipts with a backup of the record, from which the next Load restores what zarf overwrites.
func (s Store) Begin(ctx context.Context, contents Contents) error {
	contents.VoidOutdated()
	if err := record.BackUp(contents.Receipts, contents.Record); err != nil {
		return err
	}
	return s.SaveReceipts(ctx, contents)
}

// Commit stores the record, if there is one, and then the receipts without its backup.
func (s Store) Commit(ctx context.Context, contents Contents) error {
	contents.Receipts.EarlierRecord = nil
	if contents.Record != nil {
		contents.Receipts.RecordDigest = contents.Record.Digest
		if err := s.SaveRecord(ctx, contents.Record); err != nil {
			return err
		}
	}
	return s.SaveReceipts(ctx, contents)
}

// SaveReceipts stores the receipts alone.
func (s Store) SaveReceipts(ctx context.Context, contents Contents) error {
	return s.receipts().Save(ctx, contents.Receipts)
}

// SaveRecord stores zarf's record alone, unless the cluster already has just that.
func (s Store) SaveRecord(ctx context.Context, deployed *state.DeployedPackage) error {
	if s.Client == nil {
		return errors.New("internal error: only a cluster can hold zarf's record")
	}
	stored, err := record.Load(ctx, s.Client.Zarf, s.Subject)
	if err != nil || reflect.DeepEqual(stored, deployed) {
		return err
	}
	if err := s.Client.Zarf.UpdateDeployedPackage(ctx, *deployed); err != nil {
		return fmt.Errorf("storing zarf's record: %w", err)
	}
	return nil
}

// DeleteRecord removes zarf's record, if there is one.
func (s Store) DeleteRecord(ctx context.Context) error {
	if s.Client == nil {
		return nil
	}
	err := s.Client.Zarf.DeleteDeployedPackage(ctx, state.DeployedPackage{Name: s.Subject.Package, NamespaceOverride: s.Subject.Namespace})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting zarf's record: %w", err)
	}
	return nil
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
