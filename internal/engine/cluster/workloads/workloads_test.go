package workloads

import (
	"slices"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestImagesOf(t *testing.T) {
	const (
		template = `template: {spec: {containers: [{image: web}]}}`
		owned    = `metadata: {ownerReferences: [{controller: true, kind: Deployment}]}`
		custom   = `metadata: {ownerReferences: [{controller: true, kind: Rollout}]}`
	)
	web := []string{"web"}
	for manifest, want := range map[string][]string{
		`apiVersion: apps/v1, kind: Deployment, spec: {replicas: 0, ` + template + `}`:                 web,
		`apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 0, ` + template + `}`:                web,
		`apiVersion: apps/v1, kind: DaemonSet, spec: {` + template + `}`:                               web,
		`apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 0, ` + template + `}`:                 web,
		`apiVersion: apps/v1, kind: ReplicaSet, ` + owned + `, spec: {replicas: 1, ` + template + `}`:  web,
		`apiVersion: apps/v1, kind: ReplicaSet, ` + owned + `, spec: {replicas: 0, ` + template + `}`:  nil,
		`apiVersion: apps/v1, kind: ReplicaSet, ` + custom + `, spec: {replicas: 0, ` + template + `}`: web,
		`apiVersion: batch/v1, kind: Job, spec: {` + template + `}`:                                    web,
		`apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {` + template + `}}}`:         web,
		`apiVersion: v1, kind: ReplicationController, spec: {` + template + `}`:                        web,
		`apiVersion: v1, kind: PodTemplate, ` + template:                                               web,
		`apiVersion: v1, kind: Pod, status: {containerStatuses: [{imageID: running}]}, spec: {initContainers: [{image: init}], containers: [{image: web}], ` +
			`ephemeralContainers: [{image: debug}], volumes: [{image: {reference: data}}]}`: {"data", "debug", "init", "running", "web"},
	} {
		object, _, err := scheme.Codecs.UniversalDeserializer().Decode([]byte("---\n{"+manifest+"}"), nil, nil)
		assert.NilError(t, err)
		assert.Check(t, slices.Equal(Images(Of(object)), want), manifest)
	}
}
