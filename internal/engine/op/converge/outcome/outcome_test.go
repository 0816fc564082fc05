package outcome

import (
	"io/fs"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestWhichRevisionIsOurs(t *testing.T) {
	revision := func(number int, hash string) observed.Release {
		return observed.Release{Latest: &kube.Release{Revision: number}, Hash: hash}
	}
	for name, c := range map[string]struct {
		latest      observed.Release
		reinstalled bool
		want        string
	}{
		"the next, with random values":        {latest: revision(4, "random"), want: "random"},
		"someone upgraded afterwards":         {latest: revision(5, "theirs"), want: "rendered"},
		"someone uninstalled it":              {want: "rendered"},
		"someone reinstalled it":              {latest: revision(1, "theirs"), want: "rendered"},
		"the package's action uninstalled it": {latest: revision(1, "random"), reinstalled: true, want: "random"},
	} {
		ours, err := expectedRevision{number: 4, hash: "rendered", mayBeReinstalled: c.reinstalled}.find(t.Context(), nil, c.latest)
		assert.NilError(t, err)
		assert.Equal(t, ours.Hash, c.want, name)
	}
}

func TestAnInitVouchesForTheCredentialsThatItUsed(t *testing.T) {
	used := &state.State{GitServer: state.GitServerInfo{PushPassword: "ours"}}
	after := &state.State{GitServer: state.GitServerInfo{PushPassword: "rotated"}, InjectorInfo: state.InjectorInfo{Port: 5001}}
	inputs := stateAsUsed(used, after)
	assert.Equal(t, inputs["state git push password"], placeholders.StateInputs(used)["state git push password"])
	assert.Equal(t, inputs["state injector"], placeholders.StateInputs(after)["state injector"])
}

func TestAFileThatNothingInTheRunCouldEditKeepsItsRenderedHash(t *testing.T) {
	plain := desired.Component{ZarfComponent: v1alpha1.ZarfComponent{Files: []v1alpha1.ZarfFile{{}}}}
	acting := desired.Component{}
	acting.Actions.OnDeploy.After = []v1alpha1.ZarfComponentAction{{Cmd: "sed -i s/a/b/ x"}}
	assert.Assert(t, filesAreAsRendered(plain, []desired.Component{{}}))
	assert.Assert(t, !filesAreAsRendered(acting, nil))
	assert.Assert(t, !filesAreAsRendered(plain, []desired.Component{acting}))
	assert.Assert(t, !filesAreAsRendered(plain, []desired.Component{plain}))

	rendered := []drift.File{{Path: "edited", SHA256: "ours"}, {Path: "deleted", SHA256: "ours"}, {Path: "unknown"}}
	found := []drift.File{{Path: "edited", SHA256: "theirs", Mode: fs.FileMode(0o600)}, {Path: "unknown", SHA256: "found"}}
	assert.DeepEqual(t, withRenderedContent(rendered, found),
		[]drift.File{{Path: "edited", SHA256: "ours", Mode: 0o600}, {Path: "deleted", SHA256: "ours"}, {Path: "unknown", SHA256: "found"}})
}

func TestReceiptsHoldWhatWasAppliedAndNotWhatIsThereAfterwards(t *testing.T) {
	release := kube.ReleaseName{Namespace: "ns", Name: "web"}
	web := desired.Component{ZarfComponent: v1alpha1.ZarfComponent{Name: "web", Charts: []v1alpha1.ZarfChart{{}}}}
	want := &desired.Desired{Identity: "aaa", Digest: "ours", Components: []desired.Component{web}}
	want.Definition.Metadata.Version = "1"
	read := &placeholders.Set{}
	read.AddText([]byte("###ZARF_GIT_AUTH_PUSH###"))
	seen := &observed.Snapshot{
		Contents:   store.Contents{Receipts: &receipt.Set{}},
		Components: map[string]*observed.Component{"web": {Reads: read, Releases: []observed.Release{{ReleaseName: release}}}},
		Preview:    &observed.Preview{Components: map[string]*observed.Prediction{"web": {Rendering: &observed.Rendering{}}}},
	}
	const password = "state git push password"
	used := placeholders.StateInputs(&state.State{GitServer: state.GitServerInfo{PushPassword: "old"}})
	receiptAfter := func(digest string, finished ...string) *receipt.Receipt {
		out := &Outcome{
			Started: []string{"web"}, Finished: finished, State: used, Releases: map[kube.ReleaseName]observed.Release{release: {ReleaseName: release, Hash: "applied"}},
			After: &observed.Snapshot{
				State:      &state.State{GitServer: state.GitServerInfo{PushPassword: "new"}},
				Components: map[string]*observed.Component{"web": {Releases: []observed.Release{{ReleaseName: release, Hash: "theirs"}}}},
				Contents: store.Contents{
					Record: &state.DeployedPackage{Digest: digest}, Receipts: &receipt.Set{Receipts: map[string]*receipt.Receipt{"web": {Void: true}}},
				},
			},
		}
		return out.contents(want, seen, &plan.Plan{Deploy: []string{"web"}}).Receipts.Receipts["web"]
	}

	made := receiptAfter("ours", "web")
	assert.Assert(t, !made.Void && made.HasInput(password, used[password]))
	assert.DeepEqual(t, made.Releases, map[string]string{"ns/web": "applied"})
	assert.Assert(t, receiptAfter("ours").Void, "it did not finish")
	assert.Assert(t, receiptAfter("another build", "web").Void, "someone deployed over it")
}
