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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

var pruning = ansible.Args{"prune": true}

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
	fewer = fewer.with(pruning)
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
	s.listing(shop).bound(t).with(pruning).isRefused(t, "plan_digest")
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
	s := newStack(t, c, in("kept"), in("moved"), in("replaced"), in("adopted")).with(pruning)
	hasStatuses(t, s.apply(t), "changed changed changed ok")
	other := newStack(t, c, in("moved")).with(pruning)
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

func TestStackPrunesAPackageWhoseDeployWasKilled(t *testing.T) {
	t.Parallel()
	// The action kills the module's worker, which is the parent of the zarf that runs it.
	killed := ansible.Args{"path": member{name: "killed-new", actions: "{onDeploy: {after: [{cmd: 'kill -KILL $(cut -d\" \" -f4 /proc/$PPID/stat)'}]}}"}.build(t)}
	staying := ansible.Args{"path": fixture.Settings(t, "role"), "namespace": "killed-staying"}
	s := newStack(t, cluster.SharedBare(t), staying, killed).with(pruning)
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
	s.apply(t).Is(t, ansible.Changed)
	assert.NilError(t, os.Remove(filepath.Join(folder, filepath.Base(initPackage))))
	assert.NilError(t, os.Remove(filepath.Join(folder, filepath.Base(db))))

	run := ansible.Playbook(t, rolePlay, ansible.On(s), ansible.Vars(ansible.Args{"zarf_stack_name": "platform", "zarf_stack_folder": folder, "zarf_stack_prune": true})).OK(t)
	assert.Equal(t, run.Task(t, "facts").Text("msg.statuses"), "ok changed")
	assert.Check(t, cmp.Contains(strings.Join(strings.Fields(run.Output), " "), "an init package is never pruned"))
	assert.Equal(t, s.message(t, "db")+","+s.message(t, "shop"), ",hello")
	task.inZarf(t, "get", "secret/zarf-state", "secret/zarf-package-init")

	example := strings.ReplaceAll(tools.Examples(t, "reference/stacks.md", 3)[2], "/srv/zarf", folder)
	ansible.Tasks(t, example, ansible.On(s)).OK(t).Tasks[0].Is(t, ansible.OK)
}
