package running

import (
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestWhichVersionRunsAfterAnUpgradeFrom1To2(t *testing.T) {
	first := receipt.Receipt{Identity: "aa", Version: "1", Releases: map[string]string{"ns/web": "old"}}
	void := first
	void.Void = true
	for name, row := range map[string]struct {
		status             state.ComponentStatus
		have               *receipt.Receipt
		byHand             bool
		release            Release
		version, component string
	}{
		"it succeeded":                 {status: state.ComponentStatusSucceeded, have: &receipt.Receipt{Version: "2"}, version: "2", component: "2"},
		"it succeeded by hand":         {status: state.ComponentStatusSucceeded, have: &first, byHand: true, version: "2", component: "2"},
		"Helm was rolled back":         {status: state.ComponentStatusFailed, have: &void, release: Release{Hash: "old", Deployed: true}, version: "1", component: "1"},
		"and that was by hand":         {status: state.ComponentStatusFailed, have: &first, byHand: true, release: Release{Hash: "old", Deployed: true}, version: "1", component: "1"},
		"only its last action failed":  {status: state.ComponentStatusSucceeded, have: &void, release: Release{Hash: "new", Deployed: true, Applied: true}, version: "2", component: "2"},
		"it was killed in the upgrade": {status: state.ComponentStatusDeploying, have: &void, release: Release{Hash: "new"}, version: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			contents := store.Contents{Receipts: &receipt.Set{RecordDigest: "2", Receipts: map[string]*receipt.Receipt{"web": row.have}}, Record: &state.DeployedPackage{
				Digest: "2", DeployedComponents: []state.DeployedComponent{{Name: "web", Status: row.status, InstalledCharts: []state.InstalledChart{{Namespace: "ns", ChartName: "web"}}}},
			}}
			contents.Record.Data.Metadata.Version = "2"
			if row.byHand {
				contents.Receipts.RecordDigest = "1"
			}
			past := &history.History{Entries: []*history.Entry{{Deploy: history.Deploy{Version: "1", Outcome: history.Succeeded}}}}
			version, components := Versions(contents, map[string]Release{"ns/web": row.release}, past)
			assert.Equal(t, version, row.version)
			assert.Equal(t, components["web"], row.component)
		})
	}
}
