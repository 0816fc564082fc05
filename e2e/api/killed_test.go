package api

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// unready is a component whose Helm operations wait for good, as no controller gives its claim a volume.
func unready(name, objects string) scenario.Component {
	component := holding(name, objects+scenario.Claim("unbound"))
	component.Waits = true
	return component
}

func hasStatus(t *testing.T, app *scenario.App, status string) func() error {
	return func() error {
		if app.InNamespace(t, "get", "secrets", "--selector=owner=helm,status="+status, "--output=name") == "" {
			return errors.New("no release is " + status)
		}
		return nil
	}
}

func TestAKilledDeployHealsWithNoOption(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "killed")
	killWhen(t, app, deployModule, app.Assembled(t, "0.9.0", unready("db", "")).Args, hasStatus(t, app, "pending-install"))
	app.Assembled(t, "1.0.0", holding("db", scenario.Claim("unbound")+scenario.Claim("data"))).Converges(t)
	before := identity(t, app, "pvc/data")

	killWhen(t, app, deployModule, app.Assembled(t, "2.0.0", unready("db", "")).Args, hasStatus(t, app, "pending-upgrade"))
	healed := app.Assembled(t, "2.0.1", holding("db", scenario.Claim("unbound"))).Converges(t).Task(t, scenario.Apply)
	assert.DeepEqual(t, healed.Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/data"})
	assert.Equal(t, identity(t, app, "pvc/data"), before)
	assert.Equal(t, pastDeploys(t, app), "4 deploy 2.0.1 succeeded, 3 deploy 2.0.0 failed, 2 deploy 1.0.0 succeeded, 1 deploy 0.9.0 failed")
}

func TestAnotherRunsPendingReleaseIsNotTakenForOurs(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "not-ours")
	app.Assembled(t, "1.0.0", single("db", "1")).Deploy(t).Is(t, ansible.Changed)
	stalls := doing(single("db", "2"), "{onDeploy: {before: [{cmd: 'test -e reached || { touch reached; sleep 600; }'}]}}")
	second := app.Assembled(t, "2.0.0", stalls)
	killWhen(t, app, deployModule, second.Args, func() error { _, err := os.Stat(app.Path("reached")); return err })

	byHand := tools.ZarfCommand(t, "package", "deploy", app.Assembled(t, "1.5.0", unready("db", "")).Args["package"].(string), "--confirm")
	byHand.Env = append(byHand.Env, "KUBECONFIG="+app.Kubeconfig())
	theirs := tools.Start(t, byHand)
	suite.Eventually(t, "their upgrade", hasStatus(t, app, "pending-upgrade"))
	assert.NilError(t, theirs.KillGroup())
	second.IsRefused(t, "recover_pending: true")
	second.With(ansible.Args{"recover_pending": true}).Converges(t)
}

func TestAPackageWhosePruneWasKilledCanBeListedAgain(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "relisted")
	held := strings.Replace(scenario.ConfigMap("held", "1"), "metadata: {", "metadata: {finalizers: [e2e.test/hold], ", 1)
	stays := ansible.Args{"path": member{name: "relisted-stays"}.build(t)}
	dropped := ansible.Args{"path": app.Assembled(t, "1.0.0", holding("db", held+scenario.Claim("data"))).Args["package"]}
	s := newStack(t, app.Cluster, stays, dropped)
	s.apply(t).Is(t, ansible.Changed)
	before := identity(t, app, "pvc/data")

	killWhen(t, app, "zarf_stack", s.listing(stays).with(withPrune).args, func() error {
		if app.Field(t, "configmap/held", ".metadata.deletionTimestamp") == "" {
			return errors.New("it is not being deleted")
		}
		return nil
	})
	app.InNamespace(t, "patch", "configmap/held", "--type=merge", `--patch={"metadata": {"finalizers": null}}`)
	s.with(withPrune).converges(t, "ok changed")
	assert.Equal(t, app.Texts(t), "db=1 held=1")
	assert.Equal(t, identity(t, app, "pvc/data"), before)
	revisionsAreWhole(t, app)
}

func TestARunThatIsOKClosesTheEntryOfOneThatWasKilledAtItsEnd(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "open-entry")
	first := app.Assembled(t, "1.0.0", single("web", "1"))
	first.Deploy(t).Is(t, ansible.Changed)
	// No kill can be aimed between the two last writes, so this undoes the second.
	rewrite := func(secret, key, old, replacement string) {
		reader, err := gzip.NewReader(bytes.NewReader(app.Secret(t, "zarf", secret)[key]))
		assert.NilError(t, err)
		text, err := io.ReadAll(reader)
		assert.NilError(t, err)
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, err = io.WriteString(writer, strings.Replace(string(text), old, replacement, 1))
		assert.NilError(t, errors.Join(err, writer.Close()))
		patch := scenario.JSON(t, ansible.Args{"data": ansible.Args{key: packed.Bytes()}})
		app.Kubectl(t, "patch", "secret", secret, "--namespace=zarf", "--patch="+patch).OK(t)
	}
	rewrite("zarf-ansible-history."+app.Name, "history.json.gz", `"outcome":"succeeded"`, `"outcome":"unfinished"`)
	rewrite("zarf-ansible."+app.Name, "receipts.json.gz", `"receipts":`, `"underway":{"format":1,"openEntry":true},"receipts":`)

	first.Deploy(t).Is(t, ansible.OK)
	assert.Equal(t, pastDeploys(t, app), "1 deploy 1.0.0 succeeded")
	first.IsOK(t)
}

func TestTasksThatCreateOneNamespaceAtOnceAllSucceed(t *testing.T) {
	t.Parallel()
	c, namespace, directory := cluster.SharedBare(t), cluster.Unique("contested"), t.TempDir()
	const tasks = 4
	// Each waits for the others, so that all find the namespace missing.
	meeting := fmt.Sprintf(`{onDeploy: {before: [{cmd: 'touch PKG; until [ $(ls | wc -l) = %d ]; do sleep 0.01; done'}]}}`, tasks)
	var started []*tools.Process
	for i := range tasks {
		args := ansible.Args{"package": member{name: fmt.Sprint("contestant-", i), actions: meeting}.build(t), "namespace": namespace, "directory": directory}
		started = append(started, tools.Start(t, ansible.DirectCommand(t, deployModule, args, ansible.On(c))))
	}
	for _, task := range started {
		ansible.Answer(t, task.Wait()).Is(t, ansible.Changed)
	}
	assert.Assert(t, len(c.Secret(t, namespace, "private-registry")) > 0)
}
