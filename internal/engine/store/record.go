package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

// SaveRecord stores zarf's record alone, between Begin and Commit, in a form that the linked zarf reads.
func (s Store) SaveRecord(ctx context.Context, deployed *state.DeployedPackage) error {
	if s.Client == nil {
		return errors.New("internal error: only a cluster can hold zarf's record")
	}
	return s.withRecord(ctx, "storing", func(have *stored) error { return have.saveForZarf(ctx, deployed) })
}

// DeleteRecord removes zarf's record, if there is one.
func (s Store) DeleteRecord(ctx context.Context) error {
	if s.Client == nil {
		return nil
	}
	return s.withRecord(ctx, "deleting", func(have *stored) error {
		err := s.Client.Zarf.DeleteDeployedPackage(ctx, state.DeployedPackage{
			Name: s.Subject.Package, NamespaceOverride: s.Subject.Namespace,
		})
		if err != nil && !apierrors.IsNotFound(err) {
			return err
		}
		return have.deleteBackup(ctx)
	})
}

// prepareRecord has a newer zarf's record survive the linked one. deploy is nil for a removal.
func (s Store) prepareRecord(ctx context.Context, deployed *state.DeployedPackage, deploy *versionskew.Deploy) error {
	return s.withRecord(ctx, "backing up", func(have *stored) (err error) {
		if have.withUnknown == nil && !zarfsecret.IsCompressed(have.secret) {
			return nil
		}
		if have.withUnknown != nil && deploy != nil {
			if have.withUnknown, err = deploy.WithoutStale(have.withUnknown); err != nil {
				return err
			}
		}
		if err := have.backUp(ctx); err != nil {
			return err
		}
		return have.saveForZarf(ctx, deployed)
	})
}

// commitRecord stores the record with the unknown fields that still hold, unless the cluster already has just that.
func (s Store) commitRecord(ctx context.Context, deployed *state.DeployedPackage) error {
	return s.withRecord(ctx, "storing", func(have *stored) error {
		text, err := versionskew.Record(have.withUnknown, deployed)
		if err != nil {
			return err
		}
		if !have.holds(text) {
			if err := have.save(ctx, deployed, text, zarfsecret.Fits(text)); err != nil {
				return err
			}
		}
		return have.deleteBackup(ctx)
	})
}

// withRecord tries again after a conflict, since an update of credentials decompresses records without their locks.
func (s Store) withRecord(ctx context.Context, doing string, do func(*stored) error) error {
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		have, err := loadStored[state.DeployedPackage](ctx, s.Client.Zarf,
			record.SecretName(s.Subject), versionskew.RecordKey)
		if err != nil {
			return err
		}
		return do(have)
	})
	if err != nil {
		return fmt.Errorf("%s zarf's record: %w", doing, err)
	}
	return nil
}

// saveForZarf stores plain JSON. Unknown fields that do not fit are in the backup alone until Commit.
func (s *stored) saveForZarf(ctx context.Context, deployed *state.DeployedPackage) error {
	text, err := versionskew.Record(s.withUnknown, deployed)
	if err == nil && !zarfsecret.Fits(text) {
		text, err = versionskew.Record(nil, deployed)
	}
	if err != nil || (s.holds(text) && !zarfsecret.IsCompressed(s.secret)) {
		return err
	}
	return s.save(ctx, deployed, text, true)
}

func (s *stored) save(ctx context.Context, deployed *state.DeployedPackage, text []byte, plain bool) error {
	if plain && zarfsecret.IsCompressed(s.secret) {
		return zarfsecret.Replace(ctx, s.zarf, s.secret, versionskew.RecordKey, text)
	}
	return zarfsecret.ApplyRecord(ctx, s.zarf, deployed, text)
}

// holds compares a record with the stored one, however that is spelt.
func (s *stored) holds(text []byte) bool {
	var current state.DeployedPackage
	if json.Unmarshal(s.text, &current) != nil {
		return false
	}
	respelt, err := versionskew.Record(s.text, &current)
	return err == nil && bytes.Equal(respelt, text)
}
