package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestRunningPodsThroughAStacksUndoAndRollback(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	front, store, last := scenario.Empty(t, c, "wave-a"), scenario.Empty(t, c, "wave-b"), scenario.Empty(t, c, "wave-c")
	web := func(tag string) *scenario.App {
		return front.Assembled(t, tag+".0.0", workload("Deployment", "web", tag, tag, ""))
	}
	db := store.Assembled(t, "1.0.0", workload("StatefulSet", "db", "1", "1", `persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}]`))
	broken := last.Assembled(t, "1.0.0", scenario.Component{Name: "migrate", Charts: map[string]string{"migrate": scenario.ConfigMap("migrate", "1")},
		More: "actions: {onDeploy: {after: [{cmd: 'exit 1'}]}}"})
	// The examples of the manual's three sections on stacks.
	examples := tools.Examples(t, "reference/history.md", 5)[2:]
	named := strings.NewReplacer("name: platform", "name: "+front.Name)
	release := func(label string, apps ...*scenario.App) string {
		folder := t.TempDir()
		for _, app := range apps {
			path := app.Args["package"].(string)
			assert.NilError(t, os.Symlink(path, filepath.Join(folder, filepath.Base(path))))
		}
		return strings.NewReplacer("/srv/zarf/2026.2", folder, "2026.2", label).Replace(named.Replace(examples[0]))
	}
	isBack := func() (claim string) {
		t.Helper()
		front.InNamespace(t, "rollout", "status", "deployment/web")
		assert.Assert(t, strings.HasSuffix(front.Field(t, "deployment/web", ".spec.template.spec.containers[0].image"), "/web:1"))
		store.InNamespace(t, "wait", "--for=delete", "pod/db-0")
		assert.Equal(t, store.Releases(t)+store.Field(t, "pvc/data-db-0", ".metadata.deletionTimestamp"), "")
		return store.Field(t, "pvc/data-db-0", ".metadata.uid")
	}
	old := release("2026.1", web("1"))

	run := ansible.Tasks(t, old+release("2026.2", web("2"), db, broken), ansible.On(c))
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.Changed, ansible.Failed})
	run.Tasks[1].Is(t, ansible.Failed, "The whole run was undone", "data-db-0")
	claim := isBack()

	back := named.Replace(examples[2])
	run = ansible.Tasks(t, old+release("2026.2", web("2"), db)+back+back+old+named.Replace(examples[1]), ansible.On(c)).OK(t)
	assert.DeepEqual(t, run.Statuses(), []ansible.Status{ansible.OK, ansible.Changed, ansible.Changed, ansible.OK, ansible.OK, ansible.OK})
	assert.Equal(t, run.Tasks[5].Text("label")+" "+run.Tasks[5].Text("history.0.action"), "2026.1 rollback")
	assert.Equal(t, isBack(), claim)
}
