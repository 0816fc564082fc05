package record

import (
	"bytes"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestTheBackupHoldsNoDefaultAndTheRecordLosesNone(t *testing.T) {
	deployed, receipts := &state.DeployedPackage{}, &receipt.Set{}
	deployed.Data.Variables = []v1alpha1.InteractiveVariable{{Default: "postgres://shop:hunter2@db"}}
	deployed.Data.Constants = []v1alpha1.Constant{{Value: "hunter2"}}
	assert.NilError(t, BackUp(receipts, deployed))
	assert.Assert(t, !bytes.Contains(receipts.EarlierRecord, []byte("hunter2")))

	merged, err := WithBackup(deployed, receipts, nil)
	assert.NilError(t, err)
	assert.Equal(t, merged.Data.Variables[0].Default, "postgres://shop:hunter2@db")
	assert.Equal(t, merged.Data.Constants[0].Value, "hunter2")
}
