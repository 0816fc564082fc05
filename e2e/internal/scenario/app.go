// Package scenario runs the deploy module on one package, and checks what every run must satisfy.
package scenario

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// App is one package on a cluster, and the parameters of the task that deploys it.
type App struct {
	*cluster.Cluster
	// Name is that of the package and of its namespace.
	Name string
	Args ansible.Args
	// Auditor runs the tasks that must write nothing.
	Auditor *cluster.User
	// InAnsible runs the tasks in ansible-playbook, where the default is to run the module alone,
	// at a tenth of the cost.
	InAnsible bool
}

// New builds e2e/testdata/drift/<source>, with PKG standing for the name of its package and namespace.
func New(t *testing.T, c *cluster.Cluster, name, source string, options ...fixture.Option) *App {
	t.Helper()
	app := Empty(t, c, name)
	app.Build(t, source, options...)
	return app
}

// Build makes the task deploy another source, or another build of it.
func (a *App) Build(t *testing.T, source string, options ...fixture.Option) {
	t.Helper()
	a.Args["package"] = fixture.Package(t, tools.Root("e2e/testdata/drift", source),
		append(options, fixture.Replace("PKG", a.Name))...)
}

// Path returns a path in the task's directory.
func (a *App) Path(name string) string { return filepath.Join(a.Args["directory"].(string), name) }

// With returns the same app with more parameters.
func (a *App) With(extra ansible.Args) *App {
	other := *a
	other.Args = maps.Clone(a.Args)
	maps.Copy(other.Args, extra)
	return &other
}

// InNamespace runs kubectl in the app's namespace, and returns what it printed.
func (a *App) InNamespace(t *testing.T, args ...string) string {
	t.Helper()
	return a.Kubectl(t, append([]string{"--namespace=" + a.Name}, args...)...).OK(t)
}

// Field reads a JSONPath of an object, such as "configmap/app".
func (a *App) Field(t *testing.T, object, path string) string {
	t.Helper()
	return a.InNamespace(t, "get", object, "--output=jsonpath={"+path+"}")
}

// ByHand deploys the package with zarf's own command line.
func (a *App) ByHand(t *testing.T, flags ...string) {
	t.Helper()
	a.Zarf(t, append([]string{"package", "deploy", a.Args["package"].(string), "--confirm"}, flags...)...).OK(t)
}

// ForgetReceipts deletes the receipts.
func (a *App) ForgetReceipts(t *testing.T) {
	t.Helper()
	secret := "zarf-ansible." + a.Name
	if namespace, overridden := a.Args["namespace"].(string); overridden {
		secret += "." + namespace
	}
	a.Kubectl(t, "delete", "secret", secret, "--namespace=zarf").OK(t)
}

// The tasks that a test can put in a play. The audit log must show no write from those marked "audited".
const (
	Check = "audited check"
	Apply = "apply"
	Again = "audited run"
)

// Play runs the tasks that Check, Apply and Again name, in order and with --diff.
func (a *App) Play(t *testing.T, names ...string) (run ansible.Run) {
	t.Helper()
	var tasks []ansible.Args
	for _, name := range names {
		args, options := a.Args, []ansible.Option{ansible.On(a), ansible.Diff()}
		if name != Apply {
			args = a.With(ansible.Args{"kubeconfig": a.Auditor.Kubeconfig()}).Args
		}
		if name == Check {
			options = append(options, ansible.Check())
		}
		if a.InAnsible {
			tasks = append(tasks, ansible.Args{
				"name": name, "airgap.zarf.zarf_package_deploy": args,
				"check_mode": name == Check, "ignore_errors": true,
			})
			continue
		}
		task := ansible.Direct(t, "zarf_package_deploy", args, options...)
		task.Name = name
		run.Tasks = append(run.Tasks, task)
		run.Output += task.Output
	}
	if a.InAnsible {
		text, err := yaml.Marshal(tasks)
		assert.NilError(t, err)
		run = ansible.Tasks(t, string(text), ansible.On(a), ansible.Diff(), ansible.Verbosity(3))
	}
	if slices.Contains(names, Check) || slices.Contains(names, Again) {
		writes := a.Auditor.Writes(t)
		assert.Assert(t, len(writes) == 0, "%v\n%s", writes, run.Output)
	}
	return run
}

// Deploy runs the task once.
func (a *App) Deploy(t *testing.T) ansible.Task {
	t.Helper()
	return a.Play(t, Apply).Task(t, Apply)
}

// Converges requires check mode to predict a change whose reasons hold the phrases, the real run to make it for the
// same reasons, and the next run to be ok.
func (a *App) Converges(t *testing.T, phrases ...string) ansible.Run {
	t.Helper()
	run := a.Play(t, Check, Apply, Again)
	check, apply := run.Task(t, Check).Is(t, ansible.Changed), run.Task(t, Apply).Is(t, ansible.Changed)
	for _, phrase := range phrases {
		assert.Assert(t, cmp.Contains(check.Text("zarf.reasons"), phrase))
	}
	assert.DeepEqual(t, check.Get("zarf.reasons"), apply.Get("zarf.reasons"))
	run.Task(t, Again).Is(t, ansible.OK)
	return run
}

// IsOK requires a run to be ok, and to have one warning for each phrase, in order.
func (a *App) IsOK(t *testing.T, warnings ...string) ansible.Task {
	t.Helper()
	task := a.Play(t, Again).Task(t, Again).Is(t, ansible.OK)
	got := task.Strings("warnings")
	assert.Equal(t, len(got), len(warnings), got)
	for i, phrase := range warnings {
		assert.Assert(t, cmp.Contains(got[i], phrase))
	}
	return task
}

// IsRefused requires check mode and the real run to fail alike, with nothing written.
func (a *App) IsRefused(t *testing.T, phrases ...string) {
	t.Helper()
	run := a.Play(t, Check, Again)
	run.Task(t, Check).Is(t, ansible.Failed, phrases...)
	run.Task(t, Again).Is(t, ansible.Failed, phrases...)
}
