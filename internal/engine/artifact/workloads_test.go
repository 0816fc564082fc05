package artifact

import (
	"fmt"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestWhichPlainTagsAreInUse(t *testing.T) {
	images := []string{"ghcr.io/lab/web:1", "ghcr.io/lab/web:2", "ghcr.io/lab/web-admin:1", "redis:7"}
	for mention, want := range map[string][]string{
		"127.0.0.1:31999/lab/web:1":                 {"ghcr.io/lab/web:1"},
		"--sidecar=127.0.0.1:31999/library/redis:7": {"redis:7"},
		"127.0.0.1:31999/lab/web":                   {"ghcr.io/lab/web:1", "ghcr.io/lab/web:2"},
		"127.0.0.1:31999/other:1":                   {},
	} {
		assert.DeepEqual(t, namedPlainly("127.0.0.1:31999", images, []string{mention}), want)
	}
}

func TestWhichImagesPodsNeed(t *testing.T) {
	objects, err := kube.Parse(`
{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {initContainers: [{image: init}], containers: [{image: web}, {image: web}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b}, spec: {replicas: 0, template: {spec: {containers: [{image: db}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: c}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: backup}]}}}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: d, labels: {zarf.dev/agent: ignore}}, spec: {containers: [{image: own}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: e, annotations: {helm.sh/hook: test}}, spec: {containers: [{image: test}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: f}, spec: {containers: [{image: none}]}}
`)
	assert.NilError(t, err)
	var needs []string
	for _, need := range podImages([]*kube.Release{{Namespace: "ns", Objects: objects}}) {
		needs = append(needs, fmt.Sprint(need.Workload.Name, " ", need.Image, " ", need.Idle))
	}
	assert.DeepEqual(t, needs, []string{"a init false", "a web false", "b db true", "c backup true"})
}
