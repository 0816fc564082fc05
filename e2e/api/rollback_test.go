package api

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const rollbackModule = "zarf_package_rollback"

var allOrNothing = ansible.Args{"rollback_on_failure": true}

func failing(component scenario.Component) scenario.Component {
	return doing(component, "{onDeploy: {after: [{cmd: 'echo the migration broke; exit 1'}]}}")
}

func packageInfo(t *testing.T, app *scenario.App) ansible.Task {
	t.Helper()
	return ansible.Direct(t, "zarf_package_info", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.OK)
}

// pastDeploys reads as "2 deploy 2.0.0 failed, 1 deploy 1.0.0 succeeded".
func pastDeploys(t *testing.T, app *scenario.App) string {
	t.Helper()
	var entries []map[string]any
	packageInfo(t, app).Decode(t, "history", &entries)
	var lines []string
	for _, entry := range entries {
		lines = append(lines, fmt.Sprint(entry["number"], " ", entry["action"], " ", entry["version"], " ", entry["outcome"]))
	}
	return strings.Join(lines, ", ")
}

// rollsBack requires check mode to show what the run then does, and the next run to be ok. Only the real run may write.
func rollsBack(t *testing.T, app *scenario.App, args ansible.Args) ansible.Run {
	t.Helper()
	args["package"] = app.Name
	audited := ansible.On(app.Auditor)
	check := ansible.Direct(t, rollbackModule, args, audited, ansible.Check(), ansible.Diff()).Is(t, ansible.Changed, "would roll")
	applied := ansible.Direct(t, rollbackModule, args, ansible.On(app), ansible.Diff()).Is(t, ansible.Changed, "rolled")
	assert.DeepEqual(t, app.Edits(t, applied), app.Edits(t, check))
	ansible.Direct(t, rollbackModule, args, audited).Is(t, ansible.OK)
	assert.Assert(t, cmp.Len(app.Auditor.Writes(t), 0))
	return ansible.Run{Tasks: []ansible.Task{check, applied}, Output: check.Output + applied.Output}
}

func rollbackIsRefused(t *testing.T, app *scenario.App, args ansible.Args, phrases ...string) {
	t.Helper()
	args["package"] = app.Name
	ansible.Direct(t, rollbackModule, args, ansible.On(app.Auditor), ansible.Check()).Is(t, ansible.Failed, phrases...)
	ansible.Direct(t, rollbackModule, args, ansible.On(app.Auditor)).Is(t, ansible.Failed, phrases...)
	assert.Assert(t, cmp.Len(app.Auditor.Writes(t), 0))
}

func killWhen(t *testing.T, app *scenario.App, module string, args ansible.Args, reached func() error) {
	t.Helper()
	killed := tools.Start(t, ansible.DirectCommand(t, module, args, ansible.On(app)))
	suite.Eventually(t, "the moment to kill", reached)
	assert.NilError(t, killed.KillGroup())
	killed.Wait()
	app.Kubectl(t, "delete", "lease", "zarf-ansible."+app.Name, "--namespace=zarf").OK(t) // It would lapse by itself.
}

func TestARollbackNeedsNoPackageAndLeavesTheOldTaskOK(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "rollback")
	web := func(more string) scenario.Component {
		objects := scenario.ConfigMap("web", "###ZARF_VAR_GREETING###") + scenario.ConfigMap("login", "###ZARF_VAR_PASSWORD###")
		return doing(scenario.Component{Name: "web", Charts: charts{"web": objects + more}}, "{onDeploy: {before: [{cmd: 'true'}]}}")
	}
	given := func(greeting, password string) ansible.Args {
		return ansible.Args{"set_variables": ansible.Args{"GREETING": greeting, "PASSWORD": password}}
	}
	first := app.Assembled(t, "1.0.0", web(scenario.ConfigMap("dropped", "1")), single("same", "1")).With(given("one", "hunter2-of-old"))
	second := app.Assembled(t, "2.0.0", web(scenario.ConfigMap("added", "2")+scenario.Claim("data")), single("same", "1"), single("later", "2")).With(given("two", "hunter2-of-new"))
	identity := first.Deploy(t).Is(t, ansible.Changed).Text("zarf.package.identity")
	second.Deploy(t).Is(t, ansible.Changed)

	info := packageInfo(t, app)
	assert.DeepEqual(t, info.Strings("packages.0.history.0.changed_inputs"), []string{"variable GREETING", "variable PASSWORD"})
	assert.Equal(t, info.Text("packages.0.history.1.identity"), identity)
	assert.Equal(t, info.Text("packages.0.history.1.source"), first.Args["package"])
	assert.DeepEqual(t, info.Get("packages.0.history.0.revisions"), map[string]any{app.Name + "/web": 2.0, app.Name + "/same": 1.0, app.Name + "/later": 1.0})
	stored, err := gzip.NewReader(bytes.NewReader(app.Secret(t, "zarf", "zarf-ansible-history."+app.Name)["history.json.gz"]))
	assert.NilError(t, err)
	text, err := io.ReadAll(stored)
	assert.NilError(t, err)
	scenario.Hides(t, ansible.Run{Output: string(text) + info.Output}, "hunter2-of-old", "hunter2-of-new")
	rollbackIsRefused(t, app, ansible.Args{"to_version": "0.9.0"}, "no deploy with the version 0.9.0", "1.0.0 (number 1")

	run := rollsBack(t, app, ansible.Args{"to_version": "1.0.0"})
	scenario.Hides(t, run, "hunter2-of-old", "hunter2-of-new")
	assert.DeepEqual(t, app.Edits(t, run.Tasks[1])["ConfigMap PKG/web (updated)"], []string{"-text: two", "+text: one"})
	assert.DeepEqual(t, run.Tasks[1].Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/data"})
	assert.Equal(t, app.Texts(t), "dropped=1 later=2 login=hunter2-of-old same=1 web=one")
	assert.Equal(t, app.Field(t, "pvc/data", ".metadata.deletionTimestamp"), "")
	assert.Equal(t, pastDeploys(t, app), "3 rollback 1.0.0 succeeded, 2 deploy 2.0.0 succeeded, 1 deploy 1.0.0 succeeded")
	first.IsOK(t, "component later is deployed")

	second.Converges(t, "from version 1.0.0 to 2.0.0")
	rollsBack(t, app, ansible.Args{"to_identity": identity[:12]})
	first.With(pruning).Converges(t, "component later is no longer in the package")
	rollbackIsRefused(t, app, ansible.Args{"to_version": "2.0.0"}, "Helm no longer has revision", app.Name+"/later")

	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Equal(t, pastDeploys(t, app), "")
}

func TestARollbackReturnsToADeployByHand(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "by-hand").With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": ""}})
	first := app.Assembled(t, "1.0.0", single("web", "1"), single("db", "1"))
	first.ByHand(t)
	app.Assembled(t, "2.0.0", single("web", "2"), failing(single("db", "2"))).Deploy(t).Is(t, ansible.Failed, "the migration broke")
	assert.Equal(t, pastDeploys(t, app), "2 deploy 2.0.0 failed, 1 found 1.0.0 succeeded")

	app.InNamespace(t, "patch", "configmap/web", "--patch", `{"data":{"text":"mine"}}`)
	rollbackIsRefused(t, app, ansible.Args{"to_version": "1.0.0"}, "force_conflicts")
	rollsBack(t, app, ansible.Args{"to_version": "1.0.0", "force_conflicts": true})
	assert.Equal(t, app.Texts(t), "db=1 web=1")
	first.Deploy(t).Is(t, ansible.OK)
}

func TestWhatAnOlderZarfDeployedIsRolledBackToAndPruned(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, initialisedBare(t), "older").With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": ""}})
	first := app.Assembled(t, "1.0.0", single("web", "1"), single("old", "1"))
	first.ByHand(t)
	otherzarf.Older(64).Age(t, app.Cluster)
	app.Assembled(t, "2.0.0", failing(single("web", "2"))).With(allOrNothing).Deploy(t).Is(t, ansible.Failed, "rolled back to "+app.Name+" 1.0.0")
	third := app.Assembled(t, "3.0.0", single("web", "3"))
	third.Deploy(t).Is(t, ansible.Changed)
	rollsBack(t, app, ansible.Args{"to_version": "1.0.0"})
	assert.Equal(t, pastDeploys(t, app), "4 rollback 1.0.0 succeeded, 3 deploy 3.0.0 succeeded, 2 deploy 2.0.0 rolled-back, 1 found 1.0.0 succeeded")
	first.Deploy(t).Is(t, ansible.OK)
	third.With(pruning).Deploy(t).Is(t, ansible.Changed, "pruned component old")
	assert.Equal(t, app.Texts(t), "web=3")
}

func TestInfoSaysWhichVersionRunsAfterAFailedUpgrade(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "running")
	identity := app.Assembled(t, "1.0.0", single("web", "1"), single("db", "1")).Deploy(t).Is(t, ansible.Changed).Text("zarf.package.identity")
	// A release of the collection that kept no history left only the receipts.
	app.Kubectl(t, "delete", "secret", "zarf-ansible-history."+app.Name, "--namespace=zarf").OK(t)
	app.Assembled(t, "2.0.0", single("web", "2"), doing(single("db", "2"), "{onDeploy: {before: [{cmd: 'exit 1'}]}}")).Deploy(t).Is(t, ansible.Failed)
	info := packageInfo(t, app)
	assert.Equal(t, info.Text("packages.0.version")+" "+info.Text("packages.0.running_version"), "2.0.0 1.0.0")
	assert.DeepEqual(t, info.Get("packages.0.component_versions"), map[string]any{"web": "2.0.0", "db": "1.0.0"})
	assert.Equal(t, info.Text("history.1.action")+" "+info.Text("history.1.identity"), "found "+identity)
}

func TestRollbackOnFailureMakesADeployAllOrNothing(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "atomic").With(allOrNothing)
	failed := app.Assembled(t, "0.1.0", single("web", "0"), failing(single("db", "0"))).Deploy(t).Is(t, ansible.Failed, "the migration broke", "the package is not deployed")
	assert.Equal(t, failed.Get("zarf.rollback.complete"), true)
	assert.Equal(t, app.Texts(t)+app.Releases(t)+packageInfo(t, app).Text("packages.0"), "")

	first := app.Assembled(t, "1.0.0", single("web", "1"), doing(single("jobs", "1"), "{onDeploy: {before: [{cmd: 'true'}]}}"), single("db", "1"))
	first.Deploy(t).Is(t, ansible.Changed)
	zarfRecord := func() (parsed map[string]any) {
		assert.NilError(t, json.Unmarshal(app.Secret(t, "zarf", "zarf-package-"+app.Name)["data"], &parsed))
		return parsed
	}
	record := zarfRecord()
	app.InNamespace(t, "create", "configmap", "adopted", "--from-literal=mine=yes")
	web := scenario.Component{Name: "web", Charts: charts{
		"web": scenario.ConfigMap("web", "2") + scenario.ConfigMap("added", "2"),
		"new": scenario.ConfigMap("new", "2") + scenario.ConfigMap("adopted", "2") + scenario.Claim("data"),
	}}
	second := app.Assembled(t, "2.0.0", web, doing(single("jobs", "2"), "{onDeploy: {before: [{cmd: 'true'}]}}"), failing(single("db", "2")))
	failed = second.With(ansible.Args{"take_ownership": true}).Deploy(t).Is(t, ansible.Failed, "the migration broke", "rolled back to "+app.Name+" 1.0.0", "those of these components ran: jobs, db")
	assert.DeepEqual(t, failed.Strings("zarf.rollback.restored"), []string{app.Name + "/web", app.Name + "/jobs", app.Name + "/db"})
	assert.DeepEqual(t, failed.Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/data"})
	assert.Equal(t, app.Texts(t), "adopted=2 db=1 jobs=1 web=1")
	assert.Equal(t, app.Releases(t), "db jobs web")
	assert.DeepEqual(t, zarfRecord(), record)
	assert.Equal(t, pastDeploys(t, app), "3 deploy 2.0.0 rolled-back, 2 deploy 1.0.0 succeeded, 1 deploy 0.1.0 rolled-back")
	first.IsOK(t)
}

func TestAKilledAllOrNothingDeployIsUndoneByTheNextThatFails(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "atomic-kill").With(allOrNothing)
	first := app.Assembled(t, "1.0.0", single("web", "1"), single("db", "1"))
	first.Deploy(t).Is(t, ansible.Changed)
	web := scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("web", "2") + scenario.ConfigMap("added", "2")}}
	second := app.Assembled(t, "2.0.0", web, single("new", "2"), doing(single("db", "2"), "{onDeploy: {before: [{cmd: 'test ! -e reached && touch reached && sleep 600'}]}}"))
	killWhen(t, app, deployModule, second.Args, func() error { _, err := os.Stat(app.Path("reached")); return err })
	assert.Equal(t, pastDeploys(t, app), "2 deploy 2.0.0 unfinished, 1 deploy 1.0.0 succeeded")
	second.Deploy(t).Is(t, ansible.Failed, "rolled back to "+app.Name+" 1.0.0")
	assert.Equal(t, app.Texts(t), "db=1 web=1")
	assert.Equal(t, app.Releases(t), "db web")
	first.IsOK(t)
}

func TestAnAllOrNothingDeployDeletesADroppedClaimOnlyOnceItHasSucceeded(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "atomic-claim").With(allOrNothing).With(givingUpData)
	checked := doing(single("check", "1"), "{onDeploy: {after: [{cmd: 'test ! -e broken'}]}}")
	first := app.Assembled(t, "1.0.0", scenario.Component{Name: "db", Charts: charts{"db": scenario.ConfigMap("db", "1") + scenario.ConfigMap("moves", "1") + scenario.Claim("data")}}, checked)
	first.Deploy(t).Is(t, ansible.Changed)
	identities := func() string {
		return app.Field(t, "pvc/data", ".metadata['uid','deletionTimestamp','annotations']") + app.Field(t, "configmap/moves", ".metadata['uid','annotations']")
	}
	before := identities()

	assert.NilError(t, os.WriteFile(app.Path("broken"), nil, 0o600))
	second := app.Assembled(t, "2.0.0", single("db", "2"), single("moves", "2"), checked).With(ansible.Args{"take_ownership": true})
	second.Deploy(t).Is(t, ansible.Failed, "rolled back to "+app.Name+" 1.0.0")
	assert.Equal(t, identities(), before)
	assert.Equal(t, app.Texts(t), "check=1 db=1 moves=1")

	// Undoing a repair leaves everything in place, which must not pass for its success.
	app.InNamespace(t, "delete", "configmap/check")
	first.Deploy(t).Is(t, ansible.Failed, "deploys these components again: check")
	first.Deploy(t).Is(t, ansible.Failed, "rolled back")

	assert.NilError(t, os.Remove(app.Path("broken")))
	second.Deploy(t).Is(t, ansible.Changed)
	assert.Assert(t, app.InNamespace(t, "get", "pvc/data", "--ignore-not-found", "--output=jsonpath={.metadata.deletionTimestamp}") != "" || app.InNamespace(t, "get", "pvc", "--output=name") == "")
}

func TestAKilledRollbackIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "rollback-kill")
	// With no controller, the hook's Job ends only when the test says so.
	hook := `---
apiVersion: batch/v1
kind: Job
metadata: {name: hook, annotations: {helm.sh/hook: pre-rollback}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: none}]}}}
`
	first := app.Assembled(t, "1.0.0", scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("web", "1") + hook}})
	first.Deploy(t).Is(t, ansible.Changed)
	app.Assembled(t, "2.0.0", scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("web", "2") + scenario.ConfigMap("added", "2")}}).Deploy(t).Is(t, ansible.Changed)
	args := ansible.Args{"package": app.Name, "to_version": "1.0.0"}
	hookRuns := func() error {
		if app.InNamespace(t, "get", "jobs", "--output=name") == "" {
			return errors.New("there is no Job")
		}
		return nil
	}
	killWhen(t, app, rollbackModule, args, hookRuns)

	app.InNamespace(t, "delete", "job/hook", "--cascade=background")
	next := tools.Start(t, ansible.DirectCommand(t, rollbackModule, args, ansible.On(app)))
	suite.Eventually(t, "the hook", hookRuns)
	const done = `{"status":{"startTime":"2026-01-01T00:00:00Z","completionTime":"2026-01-01T00:00:00Z","succeeded":1,
		"conditions":[{"type":"SuccessCriteriaMet","status":"True"},{"type":"Complete","status":"True"}]}}`
	app.InNamespace(t, "patch", "job/hook", "--subresource=status", "--patch", done)
	ansible.Answer(t, next.Wait()).Is(t, ansible.Changed)
	assert.Equal(t, app.Texts(t), "web=1")
	first.IsOK(t)
}

func TestARollbackChecksTheImagesAndGivesThemTheirTagsBack(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	first := s.app(t, "tags", "name: PKG", "name: tags, version: '1'")
	first.Deploy(t).Is(t, ansible.Changed)
	before := tags(t, s.registry)
	s.app(t, "tags", "name: PKG", "name: tags, version: '2'", "two:1", "two:2").Deploy(t).Is(t, ansible.Changed)
	// This is what a build does that has another image under the same name.
	replace := func(repository string) {
		other, err := random.Image(64, 1)
		assert.NilError(t, err)
		for name := range before {
			if strings.HasPrefix(name, repository+":") {
				assert.NilError(t, crane.Push(other, s.registry.Address+"/"+name, s.registry.Crane()...))
			}
		}
	}
	replace("mirror/one")
	rollsBack(t, first, ansible.Args{"to_version": "1", "plain_http": true})
	for name, digest := range before {
		assert.Equal(t, tags(t, s.registry)[name], digest, name)
	}
	first.IsOK(t)

	replace("mirror/one")
	replaced := tags(t, s.registry)
	broken := s.app(t, "tags", "name: PKG", "name: tags, version: '3'", "onDeploy: {}", "onDeploy: {after: [{cmd: 'exit 1'}]}")
	broken.With(allOrNothing).Deploy(t).Is(t, ansible.Failed, "rolled back to tags 1")
	assert.DeepEqual(t, tags(t, s.registry), replaced)

	assert.NilError(t, crane.Delete(s.registry.Address+"/mirror/two@"+replaced["mirror/two:2"], s.registry.Crane()...))
	rollbackIsRefused(t, first, ansible.Args{"to_version": "2", "plain_http": true}, "image registry.test/two:2 is missing", "Deploy its package again")
}
