package preview

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func object(t *testing.T, kind, body string) *unstructured.Unstructured {
	t.Helper()
	objects, err := kube.Parse("apiVersion: v1\nkind: " + kind + "\n" + body)
	assert.NilError(t, err)
	objects[0].SetName("web")
	return objects[0]
}

func knowing(secrets ...string) *redact.Set {
	set := &redact.Set{}
	set.Add(secrets...)
	return set
}

func diffOf(t *testing.T, masker Masker, before, after *unstructured.Unstructured) module.Diff {
	t.Helper()
	untouched := before.DeepCopy()
	diffs, err := masker.Diffs([]drift.Change{{Ref: kube.RefOf(before), Action: drift.Update, Before: before, After: after}})
	assert.NilError(t, err)
	assert.DeepEqual(t, before, untouched)
	return diffs[0]
}

func TestASecretShowsOnlyWhichKeysChanged(t *testing.T) {
	diff := diffOf(t, Masker{Secrets: knowing()}, object(t, "Secret", `
metadata:
  uid: abc
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"data":{"edited":"b2xk"}}'}
data: {same: c2FtZQ==, edited: b2xk}
status: {phase: x}`), object(t, "Secret", "stringData: {same: same, edited: new}"))
	const shape = "apiVersion: v1\ndata:\n  edited: '******** (WHEN)'\n  same: '********'\nkind: Secret\nmetadata:\n  name: web\n"
	assert.DeepEqual(t, diff, module.Diff{
		BeforeHeader: "Secret web", Before: strings.Replace(shape, "WHEN", "before", 1),
		AfterHeader: "Secret web (updated)", After: strings.Replace(shape, "WHEN", "after", 1),
	})
}

func TestAForgottenSecretIsMasked(t *testing.T) {
	deployed := object(t, "Pod", "env: [{name: PASSWORD, value: old-password}]\nargs: [--token=old-password]\npin: 4711")
	recorded := SensitiveFields(knowing("old-password", "4711"), &kube.Release{Objects: []*unstructured.Unstructured{deployed}})
	assert.DeepEqual(t, recorded, Fields{"Pod/web /args/*", "Pod/web /env/name=PASSWORD/value", "Pod/web /pin"})

	// Hand edits have moved the items, and the new package holds none of the fields.
	live := object(t, "Pod", "env: [{name: LEVEL, value: debug}, {name: PASSWORD, value: old-password}]\nargs: [-v, --token=old-password]\npin: 4711")
	for name, masker := range map[string]Masker{"by the receipt": {Fields: recorded}, "with no receipt": {HideOld: true}, "with no render": {HideAll: true}} {
		t.Run(name, func(t *testing.T) {
			masker.Secrets = knowing()
			diff := diffOf(t, masker, live, object(t, "Pod", "env: [{name: LEVEL, value: debug}]"))
			assert.Assert(t, !strings.Contains(diff.Before, "old-password") && !strings.Contains(diff.Before, "4711"), diff.Before)
			assert.Assert(t, cmp.Contains(diff.Before, "name: PASSWORD"))
			assert.Equal(t, strings.Contains(diff.Before, "debug"), !masker.HideAll)
		})
	}
}

func TestTheValueThatASecretReplacesIsMasked(t *testing.T) {
	diff := diffOf(t, Masker{Secrets: knowing("new-password")},
		object(t, "ConfigMap", "data: {url: 'db://me:old-password@host'}"), object(t, "ConfigMap", "data: {url: 'db://me:new-password@host'}"))
	assert.Assert(t, cmp.Contains(diff.Before, "url: '******** (before)'"))
	assert.Assert(t, cmp.Contains(diff.After, "url: '******** (after)'"))
}

func TestAReleaseThatCannotBeRenderedIsMaskedWhole(t *testing.T) {
	deployed := object(t, "ConfigMap", "metadata: {annotations: {sum: derived}}\ndata: {derived: derived}")
	fields := WholeObjects(&kube.Release{Objects: []*unstructured.Unstructured{deployed}})
	diff := diffOf(t, Masker{Secrets: knowing(), Fields: fields}, deployed, nil)
	assert.Assert(t, !strings.Contains(diff.Before, "derived") && strings.Contains(diff.Before, "name: web"), diff.Before)
}
