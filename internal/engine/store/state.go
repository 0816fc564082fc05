package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/versionskew"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfsecret"
)

// BackUpState keeps the fields of zarf's state that the linked zarf drops as it writes. Call it under the init lock
// before the first write, and RestoreState after the last.
func BackUpState(ctx context.Context, zarf *cluster.Cluster) error {
	have, err := loadStored[state.State](ctx, zarf, state.ZarfStateSecretName, state.ZarfStateDataKey)
	if err == nil {
		err = have.backUp(ctx)
	}
	if err != nil {
		return fmt.Errorf("backing up zarf's state: %w", err)
	}
	return nil
}

// RestoreState puts back those fields that still hold, also for a run that was killed.
func RestoreState(ctx context.Context, zarf *cluster.Cluster) error {
	if err := restoreState(ctx, zarf); err != nil {
		return fmt.Errorf("restoring the fields of zarf's state that another version of zarf wrote: %w", err)
	}
	return nil
}

func restoreState(ctx context.Context, zarf *cluster.Cluster) error {
	have, err := loadStored[state.State](ctx, zarf, state.ZarfStateSecretName, state.ZarfStateDataKey)
	if err != nil {
		return err
	}
	if have.withUnknown != nil && !versionskew.HasUnknownFields[state.State](have.text) {
		var now state.State
		if err := json.Unmarshal(have.text, &now); err != nil {
			return err
		}
		text, err := versionskew.State(have.withUnknown, &now)
		if err != nil {
			return err
		}
		if err := zarfsecret.Replace(ctx, zarf, have.secret, state.ZarfStateDataKey, text); err != nil {
			return err
		}
	}
	return have.deleteBackup(ctx)
}
