package record

import (
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
)

// Mended merges a record with its backup.
//
// Deprecated: use WithBackup.
func Mended(current *state.DeployedPackage, receipts *receipt.Set, order []string) (*state.DeployedPackage, error) {
	return WithBackup(current, receipts, order)
}

// Keep puts a copy of a record among the receipts.
//
// Deprecated: use BackUp.
func Keep(receipts *receipt.Set, deployed *state.DeployedPackage) error {
	return BackUp(receipts, deployed)
}
