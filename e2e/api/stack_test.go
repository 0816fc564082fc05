package api

import (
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

func TestStackConvergesAListAndRemovesItInReverse(t *testing.T) {
	t.Parallel()
	build := func(name string) string { return member{name: name, actions: scripted}.build(t) }
	s := newStack(t, cluster.SharedBare(t),
		ansible.Args{"path": build("list-c")},
		ansible.Args{"path": build("list-a"), "set_variables": saying("own"), "version": "1.0.0"},
		ansible.Args{"path": build("list-b"), "set_variables": saying("own")},
	).with(ansible.Args{
		"parallel": 4, "set_variables": saying("default"),
		"overrides": ansible.Args{"list-b": ansible.Args{"set_variables": ansible.Args{"MESSAGE": "overridden", "MESAGE": "x"}}},
	})

	check, apply, _ := s.converges(t, "changed changed changed")
	assert.Equal(t, s.log(t), "list-c list-a list-b", "a listed item waits for the one before it")
	assert.Equal(t, s.message(t, "list-c")+" "+s.message(t, "list-a")+" "+s.message(t, "list-b"), "default own overridden")
	assert.Equal(t, each(apply, "name")+", "+each(apply, "version"), "list-c list-a list-b, 1.0.0 1.0.0 1.0.0")
	assert.Equal(t, each(check, "reasons"), each(apply, "reasons"))
	assert.Check(t, cmp.Contains(check.Text("diff"), "message: overridden"))
	assert.Check(t, cmp.Contains(apply.Text("zarf.packages.2.warnings"), "MESAGE"))
	assert.Check(t, cmp.Contains(apply.Text("warnings"), "MESAGE"))

	edited := s.with(ansible.Args{"overrides": nil, "set_variables": saying("later")})
	hasStatuses(t, edited.with(ansible.Args{"skip": []string{"list-c", "list-b"}}).audited(t).Is(t, ansible.OK), "skipped ok skipped")
	hasStatuses(t, edited.with(ansible.Args{"only": []string{"list-c"}}).apply(t), "changed skipped skipped")
	assert.Equal(t, s.message(t, "list-c")+" "+s.message(t, "list-b"), "later overridden")
	s.with(ansible.Args{"skip": []string{"list-d"}}).isRefused(t, "list-d")

	s.with(ansible.Args{"state": "absent"}).converges(t, "changed changed changed")
	assert.Equal(t, s.log(t), "list-c list-a list-b list-c -list-b -list-a -list-c")
	assert.Equal(t, s.message(t, "list-a"), "")
}

func TestStackTakesAnInitPackageInPhases(t *testing.T) {
	t.Parallel()
	task := newInit(t, "")
	s := newStack(t, task.Cluster,
		ansible.Args{"path": task.args["init_package"], "components": "git-server"},
		ansible.Args{"path": member{name: "between", needs: "requires: {packages: [{name: init}]}"}.build(t)},
		ansible.Args{"path": task.args["init_package"], "components": "zarf-agent"})
	_, apply, _ := s.converges(t, "changed changed changed")
	assert.Equal(t, each(apply, "packageType"), "init package init")
	task.inZarf(t, "get", "deployment/agent-hook", "deployment/zarf-gitea")
}

func TestStackOrdersAndVerifiesAFolder(t *testing.T) {
	t.Parallel()
	key, db := fixture.Key(t, "stack"), member{name: "folder-db", actions: scripted}
	s := newStack(t, cluster.SharedBare(t)).with(ansible.Args{"public_key": key.Public, "folder": folderOf(t,
		member{name: "folder-app", needs: `requires: {packages: [{name: folder-db, version: "<2"}]}`, actions: scripted}.build(t),
		db.build(t, fixture.Signed(key)), db.build(t, fixture.Signed(key), fixture.Version("2.0.0")),
	)})
	overriding := func(app ansible.Args, version string) stackTask {
		return s.with(ansible.Args{"overrides": ansible.Args{"folder-app": app, "folder-db": ansible.Args{"version": version}}})
	}
	unsigned := ansible.Args{"verify": "never"}

	overriding(ansible.Args{}, "1.0.0").isRefused(t, "folder-app", "signed")
	overriding(unsigned, "").isRefused(t, "folder-db", "version")
	overriding(unsigned, "3.0.0").isRefused(t, "folder-db", "3.0.0")
	overriding(unsigned, "2.0.0").isRefused(t, "folder-app", "<2")

	_, apply, _ := overriding(unsigned, "1.0.0").converges(t, "changed changed")
	assert.Equal(t, s.log(t)+", "+each(apply, "version"), "folder-db folder-app, 1.0.0 1.0.0")
}

// waitFor is a STEP that gives up after a minute.
func waitFor(condition string) string {
	return "for i in $(seq 600); do " + condition + " && break; sleep 0.1; done; " + condition
}

func TestStackFinishesWhatIsRunningAfterAFailure(t *testing.T) {
	t.Parallel()
	item := func(name, step string) ansible.Args {
		return ansible.Args{"path": member{name: name, actions: scripted}.build(t), "needs": []string{}, "set_variables": ansible.Args{"STEP": step}}
	}
	// Each of the first two waits for the other, so they must run side by side.
	s := newStack(t, cluster.SharedBare(t),
		item("side-fails", waitFor("[ -e started ]")+"; cp status status-seen; touch failing; exit 1"),
		item("side-slow", "touch started; "+waitFor("[ -e failing ]")+" && sleep 4"),
		item("side-later", "true"),
	).with(ansible.Args{"parallel": 2, "status_file": "status", "retries": 1})

	failed := hasStatuses(t, s.apply(t).Is(t, ansible.Failed, "side-fails"), "failed changed blocked")
	assert.Equal(t, failed.Get("changed"), true)
	assert.Equal(t, s.log(t), "side-slow")
	progress := tools.ReadFile(t, s.path("status-seen"))
	assert.Check(t, strings.Contains(progress, "side-fails") && strings.Contains(progress, "side-slow"), progress)
}

func TestStackImportsOutputs(t *testing.T) {
	t.Parallel()
	const login = "made-by-the-database"
	db := ansible.Args{"outputs": []string{"DB_HOST", "DB_ACCESS"}, "path": member{name: "imports-db", actions: `{onDeploy: {after: [
      {cmd: echo "db.$ZARF_VAR_MESSAGE", setVariables: [{name: DB_HOST}]},
      {cmd: echo made-by | sed s/$/-the-database/, mute: true, setVariables: [{name: DB_ACCESS, sensitive: true}]}]}}`}.build(t)}
	shop := func(imports ansible.Args) ansible.Args {
		return ansible.Args{"path": member{name: "imports-shop"}.build(t), "needs": []string{}, "imports": imports}
	}
	s := newStack(t, cluster.SharedBare(t), db, shop(ansible.Args{"MESSAGE": "imports-db.DB_HOST", "LOGIN": "imports-db.DB_ACCESS"})).
		with(ansible.Args{"parallel": 2})
	holds := func(host string) {
		t.Helper()
		assert.DeepEqual(t, s.ConfigMap(t, "imports-shop", "imports-shop"), map[string]string{"message": host, "given": login})
	}

	s.listing(db, shop(ansible.Args{"MESSAGE": "imports-bd.DB_HOST"})).isRefused(t, "imports-bd")
	s.listing(db, shop(ansible.Args{"MESSAGE": "imports-db.DB_HOTS"})).isRefused(t, "DB_HOTS")

	check, apply, again := s.converges(t, "changed changed")
	holds("db.hello")
	assert.DeepEqual(t, again.Get("zarf.packages.0.outputs"), ansible.Args{"DB_HOST": "db.hello", "DB_ACCESS": "********"})
	scenario.Hides(t, shown(check, apply, again), login)

	s.Kubectl(t, "delete", "configmap/imports-shop", "--namespace=imports-shop").OK(t)
	scenario.Hides(t, shown(s.converges(t, "ok changed")), login)
	holds("db.hello")

	// The importer looks converged until the exporter has run again.
	db["set_variables"] = saying("moved")
	scenario.Hides(t, shown(s.converges(t, "changed changed")), login)
	holds("db.moved")
}

func TestStackRefusesBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	db, app := member{name: "refuse-db"}.build(t), member{name: "refuse-app", needs: "requires: {packages: [{name: refuse-db}]}"}.build(t)
	first := ansible.Args{"path": member{name: "refuse-first"}.build(t)}
	s := newStack(t, cluster.SharedBare(t), ansible.Args{"path": db}, ansible.Args{"path": app})
	s.apply(t).Is(t, ansible.Changed)

	for name, row := range map[string]struct {
		items   []ansible.Args
		phrases []string
	}{
		"absent and required":   {[]ansible.Args{{"path": db, "state": "absent"}, {"path": app}}, []string{"refuse-db", "refuse-app"}},
		"absent by name, later": {[]ansible.Args{{"path": app}, {"name": "refuse-db", "state": "absent"}}, []string{"refuse-db", "refuse-app"}},
		"another version":       {[]ansible.Args{{"path": db, "version": "1.0.1"}}, []string{"1.0.1", "1.0.0"}},
		"a misspelt key":        {[]ansible.Args{{"path": db, "set_variable": saying("x")}}, []string{"set_variables"}},
		"a missing file":        {[]ansible.Args{{"path": "absent.tar.zst"}}, []string{"absent.tar.zst"}},
		"an unknown need":       {[]ansible.Args{{"path": db, "needs": []string{"nobody"}}}, []string{"nobody"}},
		"a cycle":               {[]ansible.Args{{"path": db, "needs": []string{"refuse-app"}}, {"path": app}}, []string{"refuse-db", "refuse-app"}},
	} {
		t.Run(name, func(t *testing.T) {
			s.listing(append([]ansible.Args{first}, row.items...)...).isRefused(t, row.phrases...)
		})
	}
}

func TestStackCheckModeJudgesEveryPackage(t *testing.T) {
	t.Parallel()
	conflicted := ansible.Args{"path": member{name: "judge-conflict"}.build(t), "sensitive_variables": []string{"LOGIN"}}
	s := newStack(t, cluster.SharedBare(t), conflicted)
	s.apply(t).Is(t, ansible.Changed)
	s.Kubectl(t, "patch", "configmap/judge-conflict", "--namespace=judge-conflict", "--field-manager=rival", `--patch={"data":{"message":"theirs","given":"their-canary"}}`).OK(t)

	check := s.listing(conflicted,
		ansible.Args{"path": member{name: "judge-unmet", needs: "requires: {crds: [none.example]}"}.build(t)},
		ansible.Args{"path": member{name: "judge-new"}.build(t)},
	).check(t).Is(t, ansible.Failed, "judge-conflict", "rival", "judge-unmet", "none.example")
	hasStatuses(t, check, "failed failed changed")
	assert.Check(t, cmp.Contains(check.Text("diff"), "ConfigMap judge-new/judge-new"))
	assert.Check(t, cmp.Contains(check.Text("diff"), "message: theirs"))
	assert.Check(t, !strings.Contains(check.Text("diff"), "their-canary"))
}

func TestStackPreviewKnowsWhatEarlierPackagesSupply(t *testing.T) {
	t.Parallel()
	s := newStack(t, cluster.SharedBare(t),
		ansible.Args{"path": member{name: "supply-crd", objects: `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: parts.supply.example}
spec:
  group: supply.example
  scope: Namespaced
  names: {plural: parts, kind: Part}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: supplied}
provisioner: kubernetes.io/no-provisioner
`}.build(t)},
		ansible.Args{"path": member{
			name:    "supply-user",
			needs:   "requires: {crds: [parts.supply.example], storage: {classes: [supplied]}, packages: [{name: supply-crd}]}",
			objects: "---\napiVersion: supply.example/v1\nkind: Part\nmetadata: {name: first}\n",
		}.build(t)})
	check, _, _ := s.converges(t, "changed changed")
	assert.Check(t, cmp.Len(check.Strings("warnings"), 0))
	assert.Check(t, cmp.Contains(check.Text("diff"), "kind: Part"))
}

func TestStackPreviewFindsAnObjectThatTwoPackagesHold(t *testing.T) {
	t.Parallel()
	const both = "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: held-twice}\n"
	s := newStack(t, cluster.SharedBare(t),
		ansible.Args{"path": member{name: "twice-a", objects: both}.build(t)}, ansible.Args{"path": member{name: "twice-b", objects: both}.build(t)})
	hasStatuses(t, s.check(t).Is(t, ansible.Failed, "held-twice", "take_ownership"), "changed failed")
	hasStatuses(t, s.apply(t).Is(t, ansible.Failed, "held-twice", "take_ownership"), "blocked failed")
}

func TestStackKnowsWhatARemovalTakes(t *testing.T) {
	t.Parallel()
	operator := ansible.Args{"path": member{name: "takes-operator", objects: `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: parts.takes.example}
spec:
  group: takes.example
  scope: Namespaced
  names: {plural: parts, kind: Part}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`}.build(t)}
	app := ansible.Args{"needs": "takes-operator", "path": member{name: "takes-app", objects: "---\napiVersion: takes.example/v1\nkind: Part\nmetadata: {name: first}\n"}.build(t)}
	s := newStack(t, cluster.SharedBare(t), operator, app)
	s.apply(t).Is(t, ansible.Changed)

	s.listing(ansible.Args{"name": "takes-operator", "state": "absent", "components": "*"}, app).isRefused(t, "takes-app has it in needs")
	keeping := s.with(ansible.Args{"state": "absent"}).check(t).Is(t, ansible.Changed)
	assert.DeepEqual(t, keeping.Strings("zarf.kept"), []string{"CustomResourceDefinition parts.takes.example"})
	removal := s.with(ansible.Args{"state": "absent", "keep_data": false})
	check := removal.check(t).Is(t, ansible.Changed)
	assert.Check(t, cmp.Contains(check.Text("diff"), "CustomResourceDefinition parts.takes.example"))
	hasStatuses(t, removal.with(ansible.Args{"plan_digest": digestOf(t, check)}).apply(t), "changed changed")
}
