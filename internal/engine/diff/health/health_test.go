package health

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestJudge(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {replicas: 2}\n"
		onDelete   = "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: a}\nspec: {updateStrategy: {type: OnDelete}}\n"
		pod        = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
		job        = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\n"
		widget     = "apiVersion: shop.example/v1\nkind: Widget\nmetadata: {name: a}\n"
		service    = "apiVersion: apiregistration.k8s.io/v1\nkind: APIService\nmetadata: {name: a}\n"
		available  = "conditions: [{type: Available, status: 'True'}]"
	)
	for _, row := range []struct{ object, want string }{
		{deployment + "status: {replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2, " + available + "}", ""},
		{deployment + "status: {replicas: 2, updatedReplicas: 2, availableReplicas: 1}", "Deployment a is not ready (Available: 1/2)."},
		{onDelete + "status: {readyReplicas: 1}", ""},
		{onDelete, "StatefulSet a is not ready (Ready: 0/1)."},
		{pod + "status: {phase: Succeeded}", ""},
		{pod + "status: {phase: Failed}", "Pod a is not ready (its containers have ended in failure)."},
		{pod + "status: {phase: Odd}", "Pod a has a status that cannot be read (unknown phase Odd)."},
		{job + "status: {failed: 1, conditions: [{type: Failed, status: 'True'}]}", "Job a has failed (Job Failed. failed: 1/1)."},
		{widget, ""},
		{widget + "status: {conditions: [{type: Ready, status: 'False', message: No parts.}]}", "Widget a is not ready (No parts)."},
		{widget + "status: {conditions: [{type: Ready, status: 'False'}]}", "Widget a is not ready."},
		{service + "status: {" + available + "}", ""},
		{service + "status: {conditions: [{type: Available, status: 'False', reason: Gone, message: no pods}]}", "APIService a is not ready (Gone: no pods)."},
		{"apiVersion: v1\nkind: Secret\nmetadata: {name: a, deletionTimestamp: '2026-01-01T00:00:00Z'}", "Secret a is being deleted."},
	} {
		objects, err := kube.Parse(row.object)
		assert.NilError(t, err)
		assert.Check(t, judge(kube.RefOf(objects[0]), objects[0]) == row.want, "%s\n%s", row.object, judge(kube.RefOf(objects[0]), objects[0]))
	}
}
