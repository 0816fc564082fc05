package api

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

var withPrune = ansible.Args{"prune": true}

// prunes is converges for a run whose second has fewer items.
func (s stackTask) prunes(t *testing.T, statuses string) (check, apply ansible.Task) {
	t.Helper()
	check = hasStatuses(t, s.check(t).Is(t, ansible.Changed, "would be pruned"), statuses)
	apply = hasStatuses(t, s.apply(t).Is(t, ansible.Changed, "pruned", "keeps volume claims and CRDs"), statuses)
	assert.Equal(t, check.Text("zarf.dropped"), apply.Text("zarf.dropped"))
	s.audited(t).Is(t, ansible.OK)
	return check, apply
}

func warnsOnce(t *testing.T, task ansible.Task, phrases ...string) {
	t.Helper()
	assert.Assert(t, cmp.Len(task.Get("warnings"), 1))
	for _, phrase := range phrases {
		assert.Check(t, cmp.Contains(task.Text("warnings.0"), phrase))
	}
}

func TestStackPrunesWhatItNoLongerLists(t *testing.T) {
	t.Parallel()
	const claim = "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}\n"
	db := ansible.Args{"path": member{name: "prune-db", actions: scripted, objects: claim}.build(t)}
	blog := ansible.Args{"path": member{name: "prune-blog", actions: scripted, needs: "requires: {packages: [{name: prune-db}]}"}.build(t)}
	shop := ansible.Args{"path": member{name: "prune-shop", actions: scripted}.build(t)}
	s := newStack(t, cluster.SharedBare(t), db, blog, shop)
	s.apply(t).Is(t, ansible.Changed)

	fewer := s.listing(shop)
	warnsOnce(t, fewer.apply(t).Is(t, ansible.OK), "prune-blog, prune-db", "prune: true")
	fewer = fewer.with(withPrune)
	warnsOnce(t, fewer.with(ansible.Args{"only": []string{"prune-shop"}}).audited(t).Is(t, ansible.OK), "only leaves it out")
	warnsOnce(t, fewer.with(ansible.Args{"skip": []string{"prune-blog"}}).audited(t).Is(t, ansible.OK), "skip leaves it out", "prune-blog requires it")
	fewer.with(ansible.Args{"name": " "}).isRefused(t, "prune needs name")
	fewer.with(ansible.Args{"packages": []string{}}).isRefused(t, "packages is empty")
	fewer.with(ansible.Args{"packages": nil, "folder": t.TempDir()}).isRefused(t, "no file in")
	fewer.with(ansible.Args{"packages": nil, "folder": s.path("unmounted")}).isRefused(t, "cannot search")
	damaged := folderOf(t, shop["path"].(string))
	tools.WriteFiles(t, damaged, fixture.Files{filepath.Base(db["path"].(string)): ""})
	fewer.with(ansible.Args{"packages": nil, "folder": damaged}).isRefused(t, "it is empty")

	failing := fewer.with(ansible.Args{"set_variables": ansible.Args{"STEP": "false"}, "retries": 1, "parallel": 4})
	hasStatuses(t, failing.apply(t).Is(t, ansible.Failed), "failed blocked blocked")
	assert.Equal(t, s.message(t, "prune-blog"), "hello")

	// A plan that was reviewed without the removals does not allow them.
	s.listing(shop).bound(t).with(withPrune).isRefused(t, "plan_digest")
	check, apply := fewer.bound(t).with(ansible.Args{"plan_file": s.path("plan")}).prunes(t, "changed changed changed")
	assert.Equal(t, s.log(t), "prune-db prune-blog prune-shop prune-shop -prune-blog -prune-db")
	assert.Equal(t, s.message(t, "prune-db")+s.message(t, "prune-blog"), "")
	assert.Equal(t, s.Kubectl(t, "get", "pvc/data", "--namespace=prune-db", "--output=jsonpath={.metadata.deletionTimestamp}").OK(t), "")
	assert.Equal(t, check.Text("diff"), apply.Text("diff"))
	assert.Check(t, strings.Contains(check.Text("diff"), "ConfigMap") && !strings.Contains(check.Text("diff"), "kind: PersistentVolumeClaim"), check.Text("diff"))
	assert.Check(t, cmp.Contains(apply.Text("zarf.packages.2"), "prune-db/data"))

	s.listing(db, shop).apply(t).Is(t, ansible.Changed)
	fewer.with(ansible.Args{"state": "absent"}).prunes(t, "changed changed")
	assert.Check(t, strings.HasSuffix(s.log(t), "prune-db -prune-db -prune-shop"), s.log(t))
	secrets := s.Kubectl(t, "get", "secrets", "--namespace=zarf", "--selector=zarf-ansible/stack", "--output=name").OK(t)
	assert.Check(t, !strings.Contains(secrets, strings.ToLower(t.Name())), secrets)
}

func TestStackPrunesOnlyWhatIsItsOwn(t *testing.T) {
	t.Parallel()
	c, pkg := cluster.SharedBare(t), fixture.Settings(t, "role")
	in := func(namespace string) ansible.Args { return ansible.Args{"path": pkg, "namespace": "own-" + namespace} }
	byHand := func(module, namespace string) {
		ansible.Direct(t, module, ansible.Args{"package": pkg, "namespace": "own-" + namespace}, ansible.On(c)).Is(t, ansible.Changed)
	}
	byHand("zarf_package_deploy", "adopted")
	s := newStack(t, c, in("kept"), in("moved"), in("replaced"), in("adopted")).with(withPrune)
	hasStatuses(t, s.apply(t), "changed changed changed ok")
	other := newStack(t, c, in("moved")).with(withPrune)
	other.apply(t).Is(t, ansible.OK)
	byHand("zarf_package_remove", "replaced")
	byHand("zarf_package_deploy", "replaced")

	// The namespace that the task's items get, here from a file, must not steer a removal.
	tools.WriteFiles(t, s.path(""), fixture.Files{"zarf-settings.yaml": "package: {deploy: {namespace: own-kept}}\n"})
	fewer := s.listing(ansible.Args{"path": pkg}).with(ansible.Args{"zarf_config": "zarf-settings.yaml"})
	_, apply := fewer.prunes(t, "ok changed")
	warnsOnce(t, apply, "own-moved stays deployed, as it now belongs to the stack "+other.args["name"].(string), "own-replaced stays deployed, as it has since been deployed outside")
	other.listing(in("kept")).prunes(t, "ok changed")
	for namespace, releases := range map[string]int{"kept": 1, "replaced": 1, "adopted": 0, "moved": 0} {
		assert.Check(t, cmp.Len(c.Revisions(t, "own-"+namespace), releases), namespace)
	}
}

func TestStackPrunesWithinItsItems(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "within")
	part := func(name string) scenario.Component {
		return scenario.Component{Name: name, Charts: map[string]string{name: scenario.ConfigMap(name, name)}}
	}
	older, newer := app.Assembled(t, "1.0.0", part("a"), part("b"), part("c")).Args["package"], app.Assembled(t, "2.0.0", part("a"), part("b")).Args["package"]
	s := newStack(t, app.Cluster, ansible.Args{"path": older}).with(withPrune).with(ansible.Args{"rollback_on_failure": true})
	s.apply(t).Is(t, ansible.Changed)
	s.listing(ansible.Args{"path": newer, "prune": false}).apply(t).Is(t, ansible.Changed)
	assert.Equal(t, app.Releases(t), "a b c")
	s.listing(ansible.Args{"path": newer, "components": "a,-b"}, ansible.Args{"path": newer, "components": "b"}).converges(t, "ok changed")
	assert.Equal(t, app.Releases(t), "a b")

	// Under another name, the package takes over one release.
	renamed := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: renamed}\ncomponents:\n" +
			"  - {name: a, required: true, charts: [{name: a, version: 0.1.0, localPath: a, namespace: " + app.Name + "}]}\n",
		"a/Chart.yaml": "{apiVersion: v2, name: a, version: 0.1.0}", "a/templates/objects.yaml": scenario.ConfigMap("a", "renamed"),
	})
	check, apply := s.listing(ansible.Args{"path": renamed, "take_ownership": true}).prunes(t, "changed changed")
	assert.Equal(t, app.Texts(t), "a=renamed")
	assert.Equal(t, check.Text("diff"), apply.Text("diff"))
}

func TestARolesItemIsRolledBackOrPrunedByItsOwnKeys(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "role-item")
	app.Assembled(t, "1.0.0", single("web", "1"), single("old", "1")).Deploy(t).Is(t, ansible.Changed)
	next := app.Assembled(t, "2.0.0", doing(single("web", "2"), "{onDeploy: {after: [{cmd: 'test -e tried || { touch tried; exit 1; }'}]}}"))
	item := ansible.Args{"path": next.Args["package"], "directory": next.Args["directory"], "prune": true, "rollback_on_failure": true}
	play := func() ansible.Task {
		return ansible.Playbook(t, rolePlay, ansible.On(app), ansible.Vars(ansible.Args{"zarf_packages_to_deploy": []ansible.Args{item}})).Task(t, "facts")
	}
	failed := play()
	assert.Equal(t, failed.Text("msg.statuses"), "failed")
	assert.Check(t, cmp.Contains(failed.Text("msg.results.0.msg"), "rolled back to "+app.Name+" 1.0.0"))
	assert.Equal(t, app.Texts(t), "old=1 web=1")
	assert.Equal(t, play().Text("msg.statuses"), "changed")
	assert.Equal(t, app.Texts(t), "web=2")
}

func TestStackWarnsOfASensitiveValueThatNoPackageHas(t *testing.T) {
	t.Parallel()
	in := func(namespace string, values ansible.Args) ansible.Args {
		return ansible.Args{"path": fixture.Settings(t, "role"), "namespace": namespace, "set_values": values}
	}
	s := newStack(t, cluster.SharedBare(t), in("listed-a", ansible.Args{"dsn": "db.shop.svc"}), in("listed-b", nil))
	warnings := s.with(ansible.Args{"sensitive_values": []string{"dsn", "licence.file"}}).check(t).Is(t, ansible.Changed).Text("warnings")
	assert.Check(t, strings.Count(warnings, "hides nothing") == 1 && strings.Contains(warnings, "licence.file"), warnings)
}

func TestStackPrunesAPackageWhoseDeployWasKilled(t *testing.T) {
	t.Parallel()
	// The action kills the module's worker, which is the parent of the zarf that runs it.
	killed := ansible.Args{"path": member{name: "killed-new", actions: "{onDeploy: {after: [{cmd: 'kill -KILL $(cut -d\" \" -f4 /proc/$PPID/stat)'}]}}"}.build(t)}
	staying := ansible.Args{"path": fixture.Settings(t, "role"), "namespace": "killed-staying"}
	s := newStack(t, cluster.SharedBare(t), staying, killed).with(withPrune)
	s.apply(t).Is(t, ansible.Failed, "killed")
	assert.Equal(t, s.message(t, "killed-new"), "hello")
	// It would lapse by itself in half a minute.
	s.Kubectl(t, "delete", "lease/zarf-ansible.killed-new", "--namespace=zarf").OK(t)

	s.listing(staying).prunes(t, "ok changed")
	assert.Equal(t, s.message(t, "killed-new"), "")
}

func TestRolePrunesAFolderButNotItsInit(t *testing.T) {
	t.Parallel()
	task := newInit(t, "")
	initPackage, db, shop := task.args["init_package"].(string), member{name: "db"}.build(t), member{name: "shop"}.build(t)
	folder := folderOf(t, initPackage, db, shop)
	s := newStack(t, task.Cluster).with(ansible.Args{"name": "platform", "folder": folder})
	s.with(ansible.Args{"overrides": ansible.Args{"init": ansible.Args{"components": "git-server"}}}).apply(t).Is(t, ansible.Changed)
	assert.NilError(t, os.Remove(filepath.Join(folder, filepath.Base(initPackage))))
	assert.NilError(t, os.Remove(filepath.Join(folder, filepath.Base(db))))

	run := ansible.Playbook(t, rolePlay, ansible.On(s), ansible.Vars(ansible.Args{"zarf_stack_name": "platform", "zarf_stack_folder": folder, "zarf_stack_prune": true})).OK(t)
	assert.Equal(t, run.Task(t, "facts").Text("msg.statuses"), "ok changed")
	assert.Check(t, cmp.Contains(strings.Join(strings.Fields(run.Output), " "), "an init package is never pruned"))
	assert.Equal(t, s.message(t, "db")+","+s.message(t, "shop"), ",hello")
	assert.Check(t, cmp.Contains(task.inZarf(t, "get", "secrets", "--selector=package-deploy-info", "--output=name"), "init"))

	example := strings.ReplaceAll(tools.Examples(t, "reference/stacks.md", 3)[2], "/srv/zarf", folder)
	ansible.Tasks(t, example, ansible.On(s)).OK(t).Tasks[0].Is(t, ansible.OK)
}

// The later that a package goes, the more often it would be read if the requests grew with the square of their number.
func TestAStacksPruneReadsEachPackageAsOften(t *testing.T) {
	t.Parallel()
	var items []ansible.Args
	names := []string{"linear-a", "linear-b", "linear-c", "linear-d"}
	for _, name := range names {
		items = append(items, ansible.Args{"path": member{name: name}.build(t)})
	}
	s := newStack(t, cluster.SharedBare(t), items...)
	s.apply(t).Is(t, ansible.Changed)
	ansible.Direct(t, "zarf_stack", s.listing(items[0]).with(withPrune).args, ansible.On(s.auditor)).Is(t, ansible.Changed, "3 pruned")
	reads := map[string]int{}
	for _, request := range s.auditor.Requests(t) {
		for _, name := range names[1:] {
			if strings.Contains(request.URI, "/namespaces/"+name+"/secrets") {
				reads[name]++
			}
		}
	}
	t.Log(reads)
	assert.Assert(t, reads["linear-b"] > 0 && reads["linear-b"] == reads["linear-c"], reads)
}
