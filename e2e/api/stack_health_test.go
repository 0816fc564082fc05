package api

import (
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
)

func TestStackReportsHealth(t *testing.T) {
	t.Parallel()
	item := ansible.Args{"ignore_drift": []ansible.Args{{"name": "spare"}}, "path": member{name: "health", objects: `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: spare}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {ttlSecondsAfterFinished: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: none}]}}}
`}.build(t)}
	s := newStack(t, cluster.SharedBare(t), item).with(ansible.Args{"check_health": true})
	remove := func(args ...string) { s.Kubectl(t, append([]string{"delete", "--namespace=health"}, args...)...).OK(t) }
	health := func(task ansible.Task) string { return each(task, "health") + " " + each(task, "unhealthy") }

	assert.Equal(t, health(s.check(t)), "absent []")
	assert.Equal(t, health(s.apply(t).Is(t, ansible.Changed)), `unhealthy ["Job health/once is not ready (Job not started)."]`)
	remove("job/once", "configmap/spare")
	assert.Equal(t, health(s.audited(t).Is(t, ansible.OK)), "healthy []")
	remove("configmap/health")
	assert.Equal(t, health(s.check(t)), `unhealthy ["ConfigMap health/health is missing."]`)
	remove("secrets", "--selector=owner=helm")
	assert.Check(t, cmp.Contains(health(s.check(t)), "of component health is missing"))
}
