package site

import (
	"os"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestTheSampleOpensAndOutlastsAnotherStacksRollout(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	client := fake.NewSimpleClientset(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: noteName, Namespace: "zarf"}, Data: map[string][]byte{noteFormat.Key: sample},
	})
	replace := func(subject receipt.Subject, entries ...unproven) (*note, *corev1.Secret) {
		assert.NilError(t, editNote(t.Context(), client, func(n *note) { n.replace([]receipt.Subject{subject}, entries) }))
		stored, secret, err := loadNote(t.Context(), client)
		assert.NilError(t, err)
		return stored, secret
	}
	replace(receipt.Subject{Package: "shop"}, unproven{Package: "shop"})
	stored, secret := replace(receipt.Subject{Package: "shop"})
	assert.Assert(t, cmp.Len(stored.Packages, 1))
	assert.Assert(t, cmp.Contains(string(secret.Data[noteFormat.Key]), "laterField"))

	entry := stored.Packages[0]
	assert.Equal(t, entry.Before.Deploy*10+*entry.Before.Run, 43)
	for version, want := range map[string]bool{"1.0.0": true, "1.1.0": true, "1.2.0": true, "1.3.0": false} {
		var recorded state.DeployedPackage
		recorded.Data.Metadata.Version = version
		assert.Equal(t, entry.holds(&recorded), want, version)
	}
	_, secret = replace(entry.subject())
	assert.Assert(t, secret == nil)
}

func TestTheDeployToGoBackTo(t *testing.T) {
	for name, c := range map[string]struct {
		// entries are oldest first: succeeded, failed, or by hand.
		entries      string
		before, want int
	}{
		"the one before":        {"sss", 2, 2},
		"past a failure":        {"sfss", 2, 1},
		"deployed by hand":      {"hs", 0, 1},
		"by hand after our own": {"shs", 1, 2},
		"never touched":         {"ss", 2, 0},
		"none succeeded":        {"fs", 1, 0},
	} {
		var past history.History
		for i, kind := range c.entries {
			entry := history.Deploy{Number: i + 1, Action: history.ActionDeploy, Outcome: history.Succeeded}
			switch kind {
			case 'f':
				entry.Outcome = history.Failed
			case 'h':
				entry.Action = history.ActionFound
			}
			past.Entries = append([]*history.Entry{{Deploy: entry}}, past.Entries...)
		}
		assert.Equal(t, before{Deploy: c.before}.target(past.Entries), c.want, name)
	}
}
