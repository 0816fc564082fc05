package api

import (
	"os"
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

func digestOf(t *testing.T, task ansible.Task) string {
	t.Helper()
	assert.Assert(t, task.Text("zarf.planDigest") != "", task.Output)
	return task.Text("zarf.planDigest")
}

// bound returns the task with the digest of its plan as it is now.
func (s stackTask) bound(t *testing.T) stackTask {
	t.Helper()
	return s.with(ansible.Args{"plan_digest": digestOf(t, s.check(t).Is(t, ansible.Changed))})
}

func TestStackAppliesOnlyThePlanOfItsDigest(t *testing.T) {
	t.Parallel()
	first, second := ansible.Args{"path": member{name: "bound-a"}.build(t)}, ansible.Args{"path": member{name: "bound-b"}.build(t)}
	s := newStack(t, cluster.SharedBare(t), first, second)
	reviewed := s.bound(t)

	elsewhere := newStack(t, initialisedBare(t))
	elsewhere.args = reviewed.args
	for name, other := range map[string]stackTask{
		"another input":   reviewed.listing(first, ansible.Args{"path": second["path"], "set_variables": saying("other")}),
		"another build":   reviewed.listing(first, ansible.Args{"path": member{name: "bound-b", objects: "# rebuilt\n"}.build(t)}),
		"fewer packages":  reviewed.with(ansible.Args{"skip": []string{"bound-b"}}),
		"another cluster": elsewhere,
	} {
		t.Run(name, func(t *testing.T) { other.isRefused(t, "plan_digest") })
	}

	// The plan was made by another user, and with a diff.
	applied := ansible.Direct(t, "zarf_stack", reviewed.args, ansible.On(s)).Is(t, ansible.Changed)
	assert.Equal(t, digestOf(t, applied), reviewed.args["plan_digest"])
	digestOf(t, reviewed.audited(t).Is(t, ansible.OK))

	kubectlOn := func(name string, args ...string) {
		s.Kubectl(t, append(args, "configmap/"+name, "--namespace="+name)...).OK(t)
	}
	kubectlOn("bound-a", "delete")
	forced := s.with(ansible.Args{"force_conflicts": true})
	repair := forced.bound(t)
	kubectlOn("bound-b", "patch", `--patch={"data":{"message":"one edit"}}`)
	repair.isRefused(t, "plan_digest")

	// The same field differs, but the reviewer has not seen the value that would be lost.
	repair = forced.bound(t)
	kubectlOn("bound-b", "patch", `--patch={"data":{"message":"another edit"}}`)
	repair.isRefused(t, "plan_digest")
	hasStatuses(t, forced.bound(t).apply(t), "changed changed")

	removal := s.with(ansible.Args{"state": "absent"})
	removal.with(ansible.Args{"plan_digest": reviewed.args["plan_digest"]}).isRefused(t, "plan_digest")
	removal.bound(t).apply(t).Is(t, ansible.Changed)
}

func TestStackPlanKeepsSecretsAndIgnoresRandomValues(t *testing.T) {
	t.Parallel()
	pkg := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: salted, version: 1.0.0}
variables: [{name: ACCESS, sensitive: true}]
components: [{name: salted, required: true, charts: [{name: salted, version: 1.0.0, namespace: salted, localPath: chart}]}]`,
		"chart/Chart.yaml": "{apiVersion: v2, version: 1.0.0, name: salted}",
		"chart/templates/all.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: salted}\n" +
			"data:\n  salt: a{{ randAlphaNum 16 }}\n  at: '{{ now }}'\n  access: '###ZARF_VAR_ACCESS###'\n  message: for-the-reviewer\n",
	})
	base := newStack(t, cluster.SharedBare(t), ansible.Args{"path": pkg}).with(ansible.Args{"plan_file": "plan"})
	withSecret := func(s stackTask, secret string) stackTask {
		return s.with(ansible.Args{"set_variables": ansible.Args{"ACCESS": secret}})
	}

	reviewed := withSecret(base, "first-canary").bound(t)
	plan := tools.ReadFile(t, base.path("plan"))
	assert.Check(t, cmp.Contains(plan, "for-the-reviewer"))
	assert.Check(t, cmp.Contains(plan, reviewed.args["plan_digest"].(string)))
	file, err := os.Stat(base.path("plan"))
	assert.NilError(t, err)
	assert.Equal(t, file.Mode().Perm(), os.FileMode(0o600))
	withSecret(reviewed, "other-canary").isRefused(t, "plan_digest")
	applied := reviewed.apply(t).Is(t, ansible.Changed)

	upgraded := withSecret(base, "other-canary").bound(t).apply(t).Is(t, ansible.Changed)
	run := shown(applied, upgraded)
	run.Output = plan + tools.ReadFile(t, base.path("plan"))
	scenario.Hides(t, run, "first-canary", "other-canary")
	assert.Equal(t, base.ConfigMap(t, "salted", "salted")["access"], "other-canary")
}

func TestStackPlanBindsAnImportThatIsNotKnownYet(t *testing.T) {
	t.Parallel()
	s := newStack(t, cluster.SharedBare(t),
		ansible.Args{"outputs": []string{"DB_HOST"}, "path": member{
			name: "late-db", actions: "{onDeploy: {after: [{cmd: echo db.late, setVariables: [{name: DB_HOST}]}]}}",
		}.build(t)},
		ansible.Args{"path": member{name: "late-shop"}.build(t), "imports": ansible.Args{"MESSAGE": "late-db.DB_HOST"}})
	hasStatuses(t, s.bound(t).apply(t).Is(t, ansible.Changed), "changed changed")
	assert.Equal(t, s.message(t, "late-shop"), "db.late")
}

func TestDeployTakesAPlanDigest(t *testing.T) {
	t.Parallel()
	app := newApp(t, "deploy-digest", "leftovers")
	digest := digestOf(t, app.Play(t, scenario.Check).Task(t, scenario.Check))
	app.With(ansible.Args{"plan_digest": digest, "set_variables": saying("other")}).IsRefused(t, "plan_digest")
	app.With(ansible.Args{"plan_digest": strings.Repeat("0", 8)}).Deploy(t).Is(t, ansible.Failed, "plan_digest")
	app.With(ansible.Args{"plan_digest": ""}).Deploy(t).Is(t, ansible.Failed, "plan_digest is empty")
	reviewed := app.With(ansible.Args{"plan_digest": digest})
	reviewed.Deploy(t).Is(t, ansible.Changed)
	reviewed.IsOK(t)
}

func TestStackAppliesAPlanSideBySideInOneNewNamespace(t *testing.T) {
	t.Parallel()
	var items []ansible.Args
	for _, name := range []string{"crowd-a", "crowd-b", "crowd-c", "crowd-d"} {
		items = append(items, ansible.Args{"needs": []string{}, "path": member{name: name}.build(t, fixture.Replace("namespace: PKG", "namespace: crowd"))})
	}
	s := newStack(t, cluster.SharedBare(t), items...).with(ansible.Args{"parallel": 4, "retries": 1})
	hasStatuses(t, s.bound(t).apply(t), "changed changed changed changed")
	s.audited(t).Is(t, ansible.OK)
}
