package health

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestWhatMeetsAGoal(t *testing.T) {
	const (
		job     = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\n"
		expired = "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a, deletionTimestamp: '2026-01-01T00:00:00Z'}\n"
		pod     = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n"
		once    = pod + "spec: {restartPolicy: Never}\n"
		ready   = "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"
		started = "status: {startTime: '2026-01-01T00:00:00Z', active: 1, failed: 1}"
		widget  = "apiVersion: shop.example/v1\nkind: Widget\nmetadata: {name: a}\n"
	)
	for _, row := range []struct {
		object, asCheck, asObject string
	}{
		{job + started, "has not finished", ""},
		{job + "status: {conditions: [{type: Complete, status: 'True'}]}", "", ""},
		{job + "status: {conditions: [{type: Failed, status: 'True'}]}", "has failed!", "has failed!"},
		{expired + "status: {conditions: [{type: Complete, status: 'True'}]}", "", "is not ready"},
		{expired + "status: {conditions: [{type: Failed, status: 'True'}]}", "has failed!", "is not ready"},
		{once + ready, "has not finished", ""},
		{once + "status: {phase: Pending}", "is not ready", "is not ready"},
		{once + "status: {phase: Succeeded}", "", ""},
		{once + "status: {phase: Failed}", "has failed!", ""},
		{pod + "spec: {restartPolicy: Always}\n" + ready, "", ""},
		{pod + "spec: {restartPolicy: Never, containers: [{ports: [{containerPort: 80}]}]}\n" + ready, "", ""},
		{pod + "spec: {restartPolicy: OnFailure, containers: [{readinessProbe: {periodSeconds: 1}}]}\n" + ready, "", ""},
		{widget + "status: {conditions: [{type: Ready, status: 'False'}]}", "is not ready", "is not ready"},
	} {
		objects, err := kube.Parse(row.object)
		assert.NilError(t, err)
		for isCheck, want := range map[bool]string{true: row.asCheck, false: row.asObject} {
			found := Goal{Ref: kube.RefOf(objects[0]), IsCheck: isCheck}.judge(objects[0])
			verdict, _, _ := strings.Cut(found.verdict, ",")
			if found.isFinal {
				verdict += "!"
			}
			assert.Check(t, verdict == want, "%s, as a check (%t): %q", row.object, isCheck, verdict)
		}
	}
	assert.Equal(t, Goal{}.judge(nil).verdict, "is missing")
	assert.Equal(t, Goal{MayBeAbsent: true}.judge(nil).verdict, "")
}
