package e2e

import (
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// driftApp is a scenario.App on the shared cluster, as a type that this package's tests can add methods to.
type driftApp struct {
	*cluster.Cluster
	name      string
	args      ansible.Args
	auditor   *cluster.User
	inAnsible bool
}

const (
	driftCheck = scenario.Check
	driftApply = scenario.Apply
	driftAgain = scenario.Again
)

var driftHides = scenario.Hides
var driftDiffs = scenario.Diffs

func newDriftApp(t *testing.T, name, source string, options ...fixture.Option) *driftApp {
	t.Helper()
	app := scenario.New(t, cluster.Shared(t), name, source, options...)
	return &driftApp{Cluster: app.Cluster, name: app.Name, args: app.Args, auditor: app.Auditor}
}

func (a *driftApp) app() *scenario.App {
	return &scenario.App{Cluster: a.Cluster, Name: a.name, Args: a.args, Auditor: a.auditor, InAnsible: a.inAnsible}
}

func (a *driftApp) with(extra ansible.Args) *driftApp {
	other := *a
	other.args = a.app().With(extra).Args
	return &other
}

func (a *driftApp) path(name string) string { return a.app().Path(name) }

func (a *driftApp) build(t *testing.T, source string, options ...fixture.Option) {
	t.Helper()
	a.app().Build(t, source, options...)
}

func (a *driftApp) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return a.app().InNamespace(t, args...)
}

func (a *driftApp) field(t *testing.T, object, path string) string {
	t.Helper()
	return a.app().Field(t, object, path)
}

func (a *driftApp) byHand(t *testing.T, flags ...string) {
	t.Helper()
	a.app().ByHand(t, flags...)
}

func (a *driftApp) forgetReceipts(t *testing.T) {
	t.Helper()
	a.app().ForgetReceipts(t)
}

func (a *driftApp) play(t *testing.T, names ...string) ansible.Run {
	t.Helper()
	return a.app().Play(t, names...)
}

func (a *driftApp) apply(t *testing.T) ansible.Task {
	t.Helper()
	return a.app().Deploy(t)
}

func (a *driftApp) converges(t *testing.T, phrases ...string) ansible.Run {
	t.Helper()
	return a.app().Converges(t, phrases...)
}

func (a *driftApp) isOK(t *testing.T, warnings ...string) ansible.Task {
	t.Helper()
	return a.app().IsOK(t, warnings...)
}

func (a *driftApp) isRefused(t *testing.T, phrases ...string) {
	t.Helper()
	a.app().IsRefused(t, phrases...)
}

func (a *driftApp) edits(t *testing.T, task ansible.Task) map[string][]string {
	t.Helper()
	return a.app().Edits(t, task)
}

var driftJSON = scenario.JSON
