package e2e

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// Only here do the StatefulSet controller and the garbage collector take part.
func TestAStatefulSetsClaimsOutliveAnUndoAScalingAndARemoval(t *testing.T) {
	t.Parallel()
	app := scenario.Empty(t, cluster.Shared(t), "claims")
	app.InAnsible = true
	db := func(name string, replicas int) scenario.Component {
		component := workload("StatefulSet", name, "1", "1", fmt.Sprintf(`replicas: %d
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]`, replicas))
		component.Name = "db"
		component.Charts = map[string]string{"db": component.Charts[name]}
		return component
	}
	claims := func() string {
		t.Helper()
		return app.InNamespace(t, "get", "pvc/data-db-0", "pvc/data-db-1", "--output=jsonpath={.items[*].metadata['uid','deletionTimestamp']}")
	}
	claim := "PersistentVolumeClaim " + app.Name + "/"
	app.Assembled(t, "1.0.0", db("db", 2)).Deploy(t).Is(t, ansible.Changed)
	before := claims()

	breaks := scenario.Component{Name: "migrate", More: "actions: {onDeploy: {before: [{cmd: 'exit 1'}]}}"}
	undone := app.Assembled(t, "2.0.0", db("store", 1), breaks).With(ansible.Args{"rollback_on_failure": true}).Deploy(t).Is(t, ansible.Failed)
	assert.Equal(t, undone.Get("zarf.rollback.complete"), true, undone.Text("msg"))
	assert.DeepEqual(t, undone.Strings("zarf.package.kept"), []string{claim + "data-store-0"})
	assert.Equal(t, claims(), before)

	scaled := app.Assembled(t, "3.0.0", db("db", 1)).Deploy(t).Is(t, ansible.Changed)
	assert.DeepEqual(t, scaled.Strings("zarf.package.kept"), []string{claim + "data-db-1"})
	removed := ansible.Module(t, "zarf_package_remove", ansible.Args{"package": app.Name}, ansible.On(app)).Is(t, ansible.Changed)
	assert.DeepEqual(t, removed.Strings("zarf.package.kept"), []string{claim + "data-db-0"})
	app.InNamespace(t, "wait", "--for=delete", "pod/db-0", "pod/db-1", "pod/store-0")
	assert.Equal(t, claims(), before)
	assert.Equal(t, app.Field(t, "pvc", ".items[*].metadata.ownerReferences"), "")

	t.Log("and go when the task gives them up")
	app.Assembled(t, "1.0.0", db("db", 2)).Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, claims(), before)
	ansible.Module(t, "zarf_package_remove", ansible.Args{"package": app.Name, "keep_data": false}, ansible.On(app)).Is(t, ansible.Changed)
	app.InNamespace(t, "wait", "--for=delete", "pvc/data-db-0", "pvc/data-db-1", "--timeout=2m")
}
