package e2e

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// driftApp is one package on the shared cluster, and the parameters of the task that deploys it.
type driftApp struct {
	*cluster.Cluster
	name string
	args ansible.Args
	// auditor runs the tasks that must write nothing.
	auditor *cluster.User
	// inAnsible runs the tasks in ansible-playbook, where the default is to run the module alone, at a tenth of the cost.
	inAnsible bool
}

// newDriftApp builds testdata/drift/<source>, with PKG standing for the name of its package and namespace.
func newDriftApp(t *testing.T, name, source string, options ...fixture.Option) *driftApp {
	t.Helper()
	c := cluster.Shared(t)
	app := &driftApp{Cluster: c, name: cluster.Unique(name), auditor: c.NewUser(t), args: ansible.Args{"directory": t.TempDir()}}
	app.build(t, source, options...)
	return app
}

func (a *driftApp) build(t *testing.T, source string, options ...fixture.Option) {
	t.Helper()
	a.args["package"] = fixture.Package(t, filepath.Join("testdata/drift", source), append(options, fixture.Replace("PKG", a.name))...)
}

func (a *driftApp) path(name string) string { return filepath.Join(a.args["directory"].(string), name) }

// with returns the same app with more parameters.
func (a *driftApp) with(extra ansible.Args) *driftApp {
	other := *a
	other.args = maps.Clone(a.args)
	maps.Copy(other.args, extra)
	return &other
}

func (a *driftApp) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return a.Kubectl(t, append([]string{"--namespace=" + a.name}, args...)...).OK(t)
}

func (a *driftApp) field(t *testing.T, object, path string) string {
	t.Helper()
	return a.kubectl(t, "get", object, "--output=jsonpath={"+path+"}")
}

// byHand deploys the package with zarf's own command line.
func (a *driftApp) byHand(t *testing.T, flags ...string) {
	t.Helper()
	a.Zarf(t, append([]string{"package", "deploy", a.args["package"].(string), "--confirm"}, flags...)...).OK(t)
}

func (a *driftApp) forgetReceipts(t *testing.T) {
	t.Helper()
	secret := "zarf-ansible." + a.name
	if namespace, overridden := a.args["namespace"].(string); overridden {
		secret += "." + namespace
	}
	a.Kubectl(t, "delete", "secret", secret, "--namespace=zarf").OK(t)
}

// The tasks that a test can put in a play. The audit log must show no write from those marked "audited".
const (
	driftCheck = "audited check"
	driftApply = "apply"
	driftAgain = "audited run"
)

func (a *driftApp) play(t *testing.T, names ...string) (run ansible.Run) {
	t.Helper()
	var tasks []ansible.Args
	for _, name := range names {
		args, options := a.args, []ansible.Option{ansible.On(a), ansible.Diff()}
		if name != driftApply {
			args = a.with(ansible.Args{"kubeconfig": a.auditor.Kubeconfig()}).args
		}
		if name == driftCheck {
			options = append(options, ansible.Check())
		}
		if a.inAnsible {
			tasks = append(tasks, ansible.Args{"name": name, "airgap.zarf.zarf_package_deploy": args, "check_mode": name == driftCheck, "ignore_errors": true})
			continue
		}
		task := ansible.Direct(t, "zarf_package_deploy", args, options...)
		task.Name = name
		run.Tasks, run.Output = append(run.Tasks, task), run.Output+task.Output
	}
	if a.inAnsible {
		text, err := yaml.Marshal(tasks)
		assert.NilError(t, err)
		run = ansible.Tasks(t, string(text), ansible.On(a), ansible.Diff(), ansible.Verbosity(3))
	}
	if slices.Contains(names, driftCheck) || slices.Contains(names, driftAgain) {
		writes := a.auditor.Writes(t)
		assert.Assert(t, len(writes) == 0, "%v\n%s", writes, run.Output)
	}
	return run
}

func (a *driftApp) apply(t *testing.T) ansible.Task {
	t.Helper()
	return a.play(t, driftApply).Task(t, driftApply)
}

// converges requires check mode to predict a change whose reasons hold the phrases, the real run to make it for the
// same reasons, and the next run to be ok.
func (a *driftApp) converges(t *testing.T, phrases ...string) ansible.Run {
	t.Helper()
	run := a.play(t, driftCheck, driftApply, driftAgain)
	check, apply := run.Task(t, driftCheck).Is(t, ansible.Changed), run.Task(t, driftApply).Is(t, ansible.Changed)
	for _, phrase := range phrases {
		assert.Assert(t, cmp.Contains(check.Text("zarf.reasons"), phrase))
	}
	assert.DeepEqual(t, check.Get("zarf.reasons"), apply.Get("zarf.reasons"))
	run.Task(t, driftAgain).Is(t, ansible.OK)
	return run
}

// isOK requires a run to be ok, and to have one warning for each phrase, in order.
func (a *driftApp) isOK(t *testing.T, warnings ...string) ansible.Task {
	t.Helper()
	task := a.play(t, driftAgain).Task(t, driftAgain).Is(t, ansible.OK)
	got := task.Strings("warnings")
	assert.Equal(t, len(got), len(warnings), got)
	for i, phrase := range warnings {
		assert.Assert(t, cmp.Contains(got[i], phrase))
	}
	return task
}

// isRefused requires check mode and the real run to fail alike, with nothing written.
func (a *driftApp) isRefused(t *testing.T, phrases ...string) {
	t.Helper()
	run := a.play(t, driftCheck, driftAgain)
	run.Task(t, driftCheck).Is(t, ansible.Failed, phrases...)
	run.Task(t, driftAgain).Is(t, ansible.Failed, phrases...)
}

// driftDiff is one entry of a task's diff.
type driftDiff struct {
	Header   string `json:"after_header"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Prepared string `json:"prepared"`
}

func driftDiffs(t *testing.T, task ansible.Task) []driftDiff {
	t.Helper()
	var diffs []driftDiff
	task.Decode(t, "diff", &diffs)
	return diffs
}

// edits reduces a task's diff to the lines that differ, by header, with the app's name written as PKG.
func (a *driftApp) edits(t *testing.T, task ansible.Task) map[string][]string {
	t.Helper()
	edits := map[string][]string{}
	for _, diff := range driftDiffs(t, task) {
		lines := []string{}
		if diff.Before != "" && diff.After != "" {
			lines = append(driftLinesOnlyIn("-", diff.Before, diff.After), driftLinesOnlyIn("+", diff.After, diff.Before)...)
		}
		edits[strings.ReplaceAll(diff.Header, a.name, "PKG")] = lines
	}
	return edits
}

func driftLinesOnlyIn(sign, text, other string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if !strings.Contains("\n"+other, "\n"+line) {
			lines = append(lines, sign+strings.TrimSpace(line))
		}
	}
	return lines
}

func driftJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	assert.NilError(t, err)
	return string(text)
}
