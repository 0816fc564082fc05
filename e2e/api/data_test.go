package api

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// The rules themselves are tables in the guard's own tests. These show that Helm and the API server do as it expects.

const removeModule = "zarf_package_remove"

var givingUpData = ansible.Args{"keep_data": false}

func holding(name, objects string) scenario.Component {
	return scenario.Component{Name: name, Charts: charts{name: scenario.ConfigMap(name, "1") + objects}}
}

// gadgetCRD has an integer in its spec for each field.
func gadgetCRD(app *scenario.App, fields ...string) string {
	properties := strings.Join(fields, ": {type: integer}, ") + ": {type: integer}"
	return fmt.Sprintf(`---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.%[1]s.test}
spec:
  group: %[1]s.test
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}
`, app.Name, properties)
}

func addGadget(t *testing.T, app *scenario.App, spec string) {
	t.Helper()
	app.InNamespace(t, "wait", "--for=condition=Established", "crd/gadgets."+app.Name+".test")
	app.Apply(t, fmt.Sprintf("apiVersion: %[1]s.test/v1\nkind: Gadget\nmetadata: {name: mine, namespace: %[1]s}\nspec: {%s}", app.Name, spec))
}

func statefulSet(name string) string {
	return fmt.Sprintf(`---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: %s}
spec:
  selector: {matchLabels: {app: %[1]s}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: none}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]
`, name)
}

func asHook(manifest, event string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {helm.sh/hook: '"+event+"'}, ", 1)
}

// identity is an object's UID, and must be all that there is: it is not being deleted, and bears nothing of a run's.
func identity(t *testing.T, app *scenario.App, object string) string {
	t.Helper()
	whole := app.InNamespace(t, "get", object, "--output=json", "--show-managed-fields")
	for _, trace := range []string{"deletionTimestamp", "zarf-ansible", "resource-policy", "ownerReferences"} {
		assert.Assert(t, !strings.Contains(whole, trace), "%s has %s:\n%s", object, trace, whole)
	}
	return app.Field(t, object, ".metadata.uid")
}

// revisionsAreWhole requires that no stored revision is amended.
func revisionsAreWhole(t *testing.T, app *scenario.App) {
	t.Helper()
	labels := app.InNamespace(t, "get", "secrets", "--selector=owner=helm", "--show-labels")
	assert.Assert(t, !strings.Contains(labels, "zarf-ansible"), labels)
}

func TestDataOutlivesEveryUpgradeAndRemovalAndIsTakenUpAgain(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "outlives")
	gadget, claim := "gadgets."+app.Name+".test/mine", "PersistentVolumeClaim "+app.Name+"/"
	crd := "CustomResourceDefinition gadgets." + app.Name + ".test"
	first := app.Assembled(t, "1.0.0", holding("db", scenario.Claim("data")+gadgetCRD(app, "size", "age")))
	first.Deploy(t).Is(t, ansible.Changed)
	addGadget(t, app, "size: 3")
	before := identity(t, app, "pvc/data") + identity(t, app, gadget)

	narrowed := app.Assembled(t, "1.1.0", holding("db", scenario.Claim("data")+gadgetCRD(app, "age")))
	narrowed.IsRefused(t, "Gadget "+app.Name+"/mine (spec.size)", "keep_data: false")

	renamed := app.Assembled(t, "2.0.0", holding("db", scenario.Claim("shop-data")))
	preview := renamed.With(givingUpData).Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed)
	assert.Check(t, cmp.Contains(preview.Text("warnings"), "deleting "+crd+" also deletes its 1 custom resource"))
	assert.Check(t, cmp.Contains(app.Edits(t, preview), "PersistentVolumeClaim PKG/data (deleted)"))
	run := renamed.Converges(t)
	for _, task := range []ansible.Task{run.Task(t, scenario.Check), run.Task(t, scenario.Apply)} {
		assert.DeepEqual(t, task.Strings("zarf.package.kept"), []string{crd, claim + "data"})
		assert.Check(t, cmp.Contains(task.Text("warnings"), "`kubectl delete persistentvolumeclaim data --namespace="+app.Name+"`"))
	}
	assert.Equal(t, identity(t, app, "pvc/data")+identity(t, app, gadget), before)

	t.Log("another release of the package takes them up, and a removal leaves them")
	app.Assembled(t, "3.0.0", holding("store", scenario.Claim("data")+gadgetCRD(app, "size"))).With(pruning).Converges(t)
	removed := ansible.Direct(t, removeModule, ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.package.kept"), []string{crd, claim + "data"})
	first.Converges(t)
	assert.Equal(t, identity(t, app, "pvc/data")+identity(t, app, gadget), before)

	app.InNamespace(t, "patch", "pvc/data", "--type=merge", `--patch={"metadata": {"finalizers": null}}`) // No controller would.
	ansible.Direct(t, removeModule, ansible.Args{"package": app.Name, "keep_data": false}, ansible.On(app)).Is(t, ansible.Changed)
	assert.Equal(t, app.InNamespace(t, "get", "pvc/data", "crd/gadgets."+app.Name+".test", "--ignore-not-found"), "")
}

func TestANamespaceThatAResourceOwnsIsPinnedWithItsClaims(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "tenant")
	crd := strings.Replace(gadgetCRD(app, "size"), "Namespaced", "Cluster", 1)
	const gadget = "{apiVersion: tenant.test/v1, kind: Gadget, metadata: {name: team}}"
	app.Assembled(t, "1.0.0", holding("crd", crd), holding("team", "---\n"+gadget+"\n")).Deploy(t).Is(t, ansible.Changed)
	uid := app.InNamespace(t, "get", "gadgets.tenant.test/team", "--output=jsonpath={.metadata.uid}")
	owner := "{apiVersion: tenant.test/v1, kind: Gadget, name: team, uid: " + uid + "}"
	app.Apply(t, "{apiVersion: v1, kind: Namespace, metadata: {name: tenant-team, ownerReferences: ["+owner+"]}}\n"+
		strings.Replace(scenario.Claim("data"), "name: data", "name: data, namespace: tenant-team", 1))

	removed := ansible.Direct(t, removeModule, ansible.Args{"package": app.Name, "components": "team"}, ansible.On(app)).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.package.kept"), []string{"Namespace tenant-team"})
	assert.Equal(t, app.InNamespace(t, "get", "namespace/tenant-team", "--output=jsonpath={.metadata.ownerReferences}"), "")
}

func TestADeniedListOfClaimsIsNotTakenForNone(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "blind")
	app.Assembled(t, "1.0.0", holding("db", statefulSet("db")), single("web", "1")).Deploy(t).Is(t, ansible.Changed)
	everything := []string{"*"}
	blind := *app
	blind.Auditor = app.NewUser(t,
		rbacv1.PolicyRule{APIGroups: []string{"apps", "coordination.k8s.io"}, Resources: everything, Verbs: everything},
		rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps", "secrets", "namespaces", "nodes", "pods"}, Verbs: everything})
	const refusal = "may not look for it"
	blind.Assembled(t, "2.0.0", single("web", "1")).With(pruning).IsRefused(t, "StatefulSet "+app.Name+"/db", refusal)
	blind.Assembled(t, "2.0.0", holding("db", ""), single("web", "1")).IsRefused(t, refusal)
	ansible.Direct(t, removeModule, ansible.Args{"package": app.Name}, ansible.On(blind.Auditor)).Is(t, ansible.Failed, refusal)
	assert.Assert(t, cmp.Len(blind.Auditor.Writes(t), 0))
	ansible.Direct(t, removeModule, ansible.Args{"package": app.Name, "components": "web"}, ansible.On(blind.Auditor)).Is(t, ansible.Changed)
}

func TestAnObjectThatBecomesAHookIsThere(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "hooked")
	settings, seed, claim := scenario.ConfigMap("settings", "1"), scenario.ConfigMap("seed", "1"), scenario.Claim("data")
	app.Assembled(t, "1.0.0", holding("web", settings+seed+claim)).Deploy(t).Is(t, ansible.Changed)
	app.Assembled(t, "1.1.0", holding("web", asHook(claim, "pre-upgrade"))).IsRefused(t, "lose the data in PersistentVolumeClaim")

	app.Assembled(t, "2.0.0", holding("web", asHook(settings, "pre-upgrade")+asHook(seed, "post-install")+claim)).Converges(t)
	identity(t, app, "configmap/settings")
	identity(t, app, "configmap/seed")
	revisionsAreWhole(t, app)
	ansible.Direct(t, rollbackModule, ansible.Args{"package": app.Name, "to_version": "1.0.0"}, ansible.On(app)).Is(t, ansible.Changed)
}

// It also holds zarf to the log message at which it waits for the guard.
func TestAFailedUpgradeLeavesItsDataAndNothingOfOurs(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "failed")
	app.Assembled(t, "1.0.0", holding("db", scenario.Claim("data")), holding("web", scenario.Claim("uploads"))).Deploy(t).Is(t, ansible.Changed)
	before := identity(t, app, "pvc/data") + identity(t, app, "pvc/uploads")

	// Its claims are never bound, so the wait for them fails.
	bound := strings.Replace(scenario.Claim("written"), "spec: {", "spec: {volumeName: disk, ", 1)
	db := holding("db", bound+scenario.Claim("pending"))
	db.Waits = true
	failed := app.Assembled(t, "2.0.0", db, holding("web", "")).With(ansible.Args{"timeout": "3s"}).Deploy(t).Is(t, ansible.Failed)
	assert.Equal(t, identity(t, app, "pvc/data")+identity(t, app, "pvc/uploads"), before)
	identity(t, app, "pvc/written")
	assert.DeepEqual(t, failed.Strings("zarf.package.kept"), []string{"PersistentVolumeClaim " + app.Name + "/written"})
	assert.Assert(t, app.Field(t, "pvc/pending", ".metadata.deletionTimestamp") != "", "one that never had a volume goes")
	revisionsAreWhole(t, app)
}

func TestARollbackLeavesTheReleaseOfThePackagesOwnCopy(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.SharedBare(t), "copied")
	app.Assembled(t, "1.0.0", single("web", "1")).Deploy(t).Is(t, ansible.Changed)
	second := app.Assembled(t, "2.0.0", single("web", "2"))
	second.Deploy(t).Is(t, ansible.Changed)
	second.With(ansible.Args{"namespace": app.Name}).Deploy(t).Is(t, ansible.Changed)
	rollbackIsRefused(t, app, ansible.Args{"to_version": "1.0.0"}, "as deployed with the namespace "+app.Name)
}
