package observed

import (
	"testing"

	"gotest.tools/v3/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestFreeInRegistry(t *testing.T) {
	const other = `{"podRef": {"uid": "other"}, "volume": [{"name": "data", "availableBytes": 1}]}`
	onDisk := []corev1.EnvVar{{Name: "REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY", Value: "/var/lib/registry"}}
	for name, test := range map[string]struct {
		volumes string
		env     []corev1.EnvVar
		free    int64
		isKnown bool
	}{
		"a claim":     {`{"name": "config", "availableBytes": 2}, {"name": "data", "availableBytes": 300}`, onDisk, 300, true},
		"a full one":  {`{"name": "data", "availableBytes": 0}`, onDisk, 0, true},
		"a host path": {`{"name": "config", "availableBytes": 2}`, onDisk, 0, false},
		"no figure":   {`{"name": "data"}`, onDisk, 0, false},
		"S3":          {`{"name": "data", "availableBytes": 300}`, nil, 0, false},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Env: test.env, VolumeMounts: []corev1.VolumeMount{{Name: "config", MountPath: "/etc"}, {Name: "data", MountPath: "/var/lib/registry/"}},
		}}}}
		pod.UID = "ours"
		free, isKnown := freeInRegistry(pod, []byte(`{"pods": [`+other+`, {"podRef": {"uid": "ours"}, "volume": [`+test.volumes+`]}]}`))
		assert.Check(t, free == test.free && isKnown == test.isKnown, name)
	}
}
