package drift

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func parse(t *testing.T, manifest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := kube.Parse(manifest)
	assert.NilError(t, err)
	return objects[0]
}

func TestChangedFields(t *testing.T) {
	const header = `
apiVersion: v1
kind: Thing
metadata:
  managedFields:
  - manager: zarf
    fieldsV1: {"f:spec": {"f:a/b": {}, "f:args": {}, "f:env": {'k:{"name":"A"}': {".": {}, "f:value": {}}, 'k:{"name":"B"}': {".": {}}}}}
spec: `
	const a, b = "{name: A, value: x}", "{name: B}"
	wanted := parse(t, header+"{a/b: 1, args: [p, q], env: ["+a+", "+b+"]}")
	for name, test := range map[string]struct {
		live string
		want []string
	}{
		"another's field and item": {"{a/b: 1, args: [p, q], extra: 1, env: [{name: Z}, " + a + ", " + b + "]}", nil},
		"an edited key":            {"{a/b: 2, args: [p, q], env: [" + a + ", " + b + "]}", []string{"/spec/a~1b"}},
		"a removed key":            {"{args: [p, q], env: [" + a + ", " + b + "]}", []string{"/spec/a~1b"}},
		"an atomic list's item":    {"{a/b: 1, args: [p, r], env: [" + a + ", " + b + "]}", []string{"/spec/args/1"}},
		"an atomic list's length":  {"{a/b: 1, args: [p], env: [" + a + ", " + b + "]}", []string{"/spec/args"}},
		"a displaced, edited item": {"{a/b: 1, args: [p, q], env: [{name: Z}, {name: A, value: w}, " + b + "]}", []string{"/spec/env/1/value"}},
		"a removed item":           {"{a/b: 1, args: [p, q], env: [" + a + "]}", []string{"/spec/env/1"}},
		"reordered items":          {"{a/b: 1, args: [p, q], env: [" + b + ", " + a + "]}", []string{"/spec/env"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.DeepEqual(t, changedFields(parse(t, header+test.live), wanted), test.want)
		})
	}
}

func TestEstimateAllowsForTheServersSpelling(t *testing.T) {
	const header = "apiVersion: v1\nkind: Thing\nspec: "
	desired := parse(t, header+"{cpu: 0.5, paused: false, none: null, items: [{name: a, image: one}]}")
	_, paths := estimate(parse(t, header+"{cpu: 500m, policy: Always, items: [{name: sidecar}, {name: a, image: one, port: 1}]}"), desired)
	assert.Assert(t, len(paths) == 0, paths)
	_, paths = estimate(parse(t, header+"{cpu: '1', items: [{name: a, image: two}]}"), desired)
	assert.DeepEqual(t, paths, []string{"/spec/cpu", "/spec/items/0/image"})
}

func TestRules(t *testing.T) {
	web := kube.Ref{Kind: "Deployment", Namespace: "shop", Name: "web-1"}
	rules := Rules{{Kind: "deployment", Name: "web-*", Paths: []string{"/spec/containers/*/image", "/data"}}, {Namespace: "scratch"}}
	assert.Assert(t, len(rules.Validate()) == 0)
	assert.Assert(t, rules.ignoreField(web, "/spec/containers/2/image"))
	assert.Assert(t, rules.ignoreField(web, "/data/key"))
	assert.Assert(t, !rules.ignoreField(web, "/database"))
	assert.Assert(t, !rules.ignoreField(web, "/spec/containers/2"))
	assert.Assert(t, !rules.ignoreField(kube.Ref{Kind: "Deployment", Name: "db"}, "/data"))
	assert.Assert(t, !rules.ignoreObject(web))
	assert.Assert(t, rules.ignoreObject(kube.Ref{Kind: "Secret", Namespace: "scratch", Name: "x"}))

	faults := Rules{{}, {Name: "["}, {Paths: []string{".spec.replicas"}}}.Validate()
	assert.Equal(t, len(faults), 3)
	assert.ErrorContains(t, faults[2], `ignore_drift[2]: ".spec.replicas" is not a JSON pointer`)
}

func TestCheckFiles(t *testing.T) {
	for want, disturb := range map[string]func() error{
		"has other content":       func() error { return os.WriteFile("file", []byte("two"), 0o600) },
		"has mode 0400, not 0600": func() error { return os.Chmod("file", 0o400) },
		"is missing":              func() error { return os.Remove("file") },
		"points to b, not a":      func() error { return errors.Join(os.Remove("link"), os.Symlink("b", "link")) },
		"another kind of file":    func() error { return errors.Join(os.Remove("link"), os.Mkdir("link", 0o700)) },
	} {
		t.Run(want, func(t *testing.T) {
			t.Chdir(t.TempDir())
			assert.NilError(t, errors.Join(os.WriteFile("file", []byte("one"), 0o600), os.Symlink("a", "link")))
			kept, err := ObserveFiles([]File{{Path: "file"}, {Path: "link", Mode: os.ModeSymlink}, {Path: filepath.Join("file", "gone")}})
			assert.NilError(t, err)
			findings, err := CheckFiles(kept)
			assert.NilError(t, err)
			assert.Equal(t, len(findings), 0)

			assert.NilError(t, disturb())
			findings, err = CheckFiles(kept)
			assert.NilError(t, err)
			assert.Equal(t, len(findings), 1)
			assert.Assert(t, cmp.Contains(findings[0], want))
		})
	}
}
