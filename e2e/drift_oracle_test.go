package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"gotest.tools/v3/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// driftMove is something that happens between two runs. One that finds nothing to act on does nothing.
type driftMove struct {
	name string
	make func(t *testing.T, a *driftApp, word string)
}

func driftByKubectl(args ...string) func(*testing.T, *driftApp, string) {
	return func(t *testing.T, a *driftApp, _ string) {
		a.Kubectl(t, append([]string{"--namespace=" + a.name}, args...)...)
	}
}

func driftByZarf(args func(a *driftApp, word string) []string) func(*testing.T, *driftApp, string) {
	return func(t *testing.T, a *driftApp, word string) { a.Zarf(t, args(a, word)...) }
}

var driftMoves = []driftMove{
	{"nothing", func(*testing.T, *driftApp, string) {}},
	{"set a variable", func(_ *testing.T, a *driftApp, word string) { a.args["set_variables"] = ansible.Args{"MESSAGE": word} }},
	{"unset it", func(_ *testing.T, a *driftApp, _ string) { delete(a.args, "set_variables") }},
	{"choose components", func(_ *testing.T, a *driftApp, word string) {
		a.args["components"] = map[string]string{"hello": "extra", "other": "-extra"}[word]
	}},
	{"take another build", func(t *testing.T, a *driftApp, word string) {
		a.build(t, "leftovers", fixture.Replace("level: info", "level: "+word))
	}},
	{"delete an object", driftByKubectl("delete", "configmap/extra")},
	{"edit a field", driftByKubectl("patch", "configmap/kept", `--patch={"data":{"message":"edited"}}`)},
	{"remove a field", driftByKubectl("patch", "configmap/dropped", `--patch={"data":{"level":null}}`)},
	{"add a field", driftByKubectl("label", "configmap/kept", "team=ops")},
	{"delete a pull Secret", driftByKubectl("delete", "secret/private-registry")},
	{"lose the receipts", func(t *testing.T, a *driftApp, _ string) {
		a.Kubectl(t, "delete", "--namespace=zarf", "secret/zarf-ansible."+a.name)
	}},
	{"deploy by hand", driftByZarf(func(a *driftApp, word string) []string {
		return []string{"package", "deploy", a.args["package"].(string), "--confirm", "--force-conflicts", "--set-variables=MESSAGE=" + word}
	})},
	{"roll back", driftByZarf(func(a *driftApp, _ string) []string {
		return []string{"tools", "helm", "rollback", "kept", "--force-conflicts", "--namespace=" + a.name}
	})},
	{"remove a component", driftByZarf(func(a *driftApp, _ string) []string {
		return []string{"package", "remove", a.name, "--components=extra", "--confirm"}
	})},
	{"remove the package", driftByZarf(func(a *driftApp, _ string) []string { return []string{"package", "remove", a.name, "--confirm"} })},
}

// content is what the app's ConfigMaps say.
func (a *driftApp) content(t *testing.T) map[string]any {
	t.Helper()
	list, err := a.Client.CoreV1().ConfigMaps(a.name).List(t.Context(), metav1.ListOptions{LabelSelector: "zarf.dev/package"})
	assert.NilError(t, err)
	content := map[string]any{}
	for _, object := range list.Items {
		content[object.Name] = []any{object.UID, object.Labels, object.Annotations, object.Data}
	}
	return content
}

// TestDriftOracle makes every move once, in a seeded order and in random groups. E2E_SEED chooses another sequence.
func TestDriftOracle(t *testing.T) {
	t.Parallel()
	seed := uint64(1)
	if text := os.Getenv("E2E_SEED"); text != "" {
		var err error
		seed, err = strconv.ParseUint(text, 10, 64)
		assert.NilError(t, err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	app := newDriftApp(t, fmt.Sprint("drift-oracle-", seed), "leftovers")
	app.obeysTheOracle(t)
	for _, choice := range random.Perm(len(driftMoves)) {
		move, word := driftMoves[choice], []string{"hello", "other"}[random.IntN(2)]
		t.Logf("%s (%s)", move.name, word)
		move.make(t, app, word)
		if random.IntN(3) > 0 {
			app.obeysTheOracle(t)
		}
	}
	app.obeysTheOracle(t)
}

func (a *driftApp) obeysTheOracle(t *testing.T) {
	t.Helper()
	run := func(extra ansible.Args, options ...ansible.Option) ansible.Task {
		return ansible.Direct(t, "zarf_package_deploy", a.with(extra).args, append(options, ansible.On(a), ansible.Diff())...)
	}
	agree := func(extra ansible.Args) ansible.Task {
		before := a.content(t)
		predicted := run(extra, ansible.Check())
		assert.DeepEqual(t, a.content(t), before)
		actual := run(extra).Is(t, predicted.Status)
		t.Logf("  %s: %s", actual.Status, actual.Text("msg"))
		assert.DeepEqual(t, actual.Get("zarf.reasons"), predicted.Get("zarf.reasons"))
		assert.DeepEqual(t, a.edits(t, actual), a.edits(t, predicted))
		if actual.Status != ansible.Changed {
			assert.DeepEqual(t, a.content(t), before)
		}
		return actual
	}

	result := agree(nil)
	if result.Status == ansible.Failed {
		result.Is(t, ansible.Failed, "force_conflicts")
		result = agree(ansible.Args{"force_conflicts": true}).Is(t, ansible.Changed)
	}
	if result.Status == ansible.Changed {
		run(nil).Is(t, ansible.OK)
	}
	converged := a.content(t)
	run(ansible.Args{"force": true}).Is(t, ansible.Changed)
	assert.DeepEqual(t, a.content(t), converged)
}
