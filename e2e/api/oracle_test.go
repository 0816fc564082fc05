package api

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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// change is something that happens between two runs. One that finds nothing to act on does nothing.
type change struct {
	name string
	make func(t *testing.T, a *scenario.App, word string)
}

func byKubectl(args ...string) func(*testing.T, *scenario.App, string) {
	return func(t *testing.T, a *scenario.App, _ string) {
		a.Kubectl(t, append([]string{"--namespace=" + a.Name}, args...)...)
	}
}

func byZarf(args func(a *scenario.App, word string) []string) func(*testing.T, *scenario.App, string) {
	return func(t *testing.T, a *scenario.App, word string) { a.Zarf(t, args(a, word)...) }
}

var changes = []change{
	{"nothing", func(*testing.T, *scenario.App, string) {}},
	{"set a variable", func(_ *testing.T, a *scenario.App, word string) {
		a.Args["set_variables"] = ansible.Args{"MESSAGE": word}
	}},
	{"unset it", func(_ *testing.T, a *scenario.App, _ string) { delete(a.Args, "set_variables") }},
	{"choose components", func(_ *testing.T, a *scenario.App, word string) {
		a.Args["components"] = map[string]string{"hello": "extra", "other": "-extra"}[word]
	}},
	{"take another build", func(t *testing.T, a *scenario.App, word string) {
		a.Build(t, "leftovers", fixture.Replace("level: info", "level: "+word))
	}},
	{"delete an object", byKubectl("delete", "configmap/extra")},
	{"edit a field", byKubectl("patch", "configmap/kept", `--patch={"data":{"message":"edited"}}`)},
	{"remove a field", byKubectl("patch", "configmap/dropped", `--patch={"data":{"level":null}}`)},
	{"add a field", byKubectl("label", "configmap/kept", "team=ops")},
	{"delete a pull Secret", byKubectl("delete", "secret/private-registry")},
	{"lose the receipts", func(t *testing.T, a *scenario.App, _ string) {
		a.Kubectl(t, "delete", "--namespace=zarf", "secret/zarf-ansible."+a.Name)
	}},
	{"deploy by hand", byZarf(func(a *scenario.App, word string) []string {
		return []string{"package", "deploy", a.Args["package"].(string), "--confirm", "--force-conflicts", "--set-variables=MESSAGE=" + word}
	})},
	{"roll back", byZarf(func(a *scenario.App, _ string) []string {
		return []string{"tools", "helm", "rollback", "kept", "--force-conflicts", "--namespace=" + a.Name}
	})},
	{"remove a component", byZarf(func(a *scenario.App, _ string) []string {
		return []string{"package", "remove", a.Name, "--components=extra", "--confirm"}
	})},
	{"remove the package", byZarf(func(a *scenario.App, _ string) []string { return []string{"package", "remove", a.Name, "--confirm"} })},
}

// content is what the app's ConfigMaps say.
func content(t *testing.T, a *scenario.App) map[string]any {
	t.Helper()
	list, err := a.Client.CoreV1().ConfigMaps(a.Name).List(t.Context(), metav1.ListOptions{LabelSelector: "zarf.dev/package"})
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
	app := newApp(t, fmt.Sprint("drift-oracle-", seed), "leftovers")
	obeysTheOracle(t, app)
	for _, choice := range random.Perm(len(changes)) {
		move, word := changes[choice], []string{"hello", "other"}[random.IntN(2)]
		t.Logf("%s (%s)", move.name, word)
		move.make(t, app, word)
		if random.IntN(3) > 0 {
			obeysTheOracle(t, app)
		}
	}
	obeysTheOracle(t, app)
}

func obeysTheOracle(t *testing.T, a *scenario.App) {
	t.Helper()
	run := func(extra ansible.Args, options ...ansible.Option) ansible.Task {
		return ansible.Direct(t, "zarf_package_deploy", a.With(extra).Args, append(options, ansible.On(a), ansible.Diff())...)
	}
	agree := func(extra ansible.Args) ansible.Task {
		before := content(t, a)
		predicted := run(extra, ansible.Check())
		assert.DeepEqual(t, content(t, a), before)
		actual := run(extra).Is(t, predicted.Status)
		t.Logf("  %s: %s", actual.Status, actual.Text("msg"))
		assert.DeepEqual(t, actual.Get("zarf.reasons"), predicted.Get("zarf.reasons"))
		assert.DeepEqual(t, a.Edits(t, actual), a.Edits(t, predicted))
		if actual.Status != ansible.Changed {
			assert.DeepEqual(t, content(t, a), before)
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
	converged := content(t, a)
	run(ansible.Args{"force": true}).Is(t, ansible.Changed)
	assert.DeepEqual(t, content(t, a), converged)
}
