package server

import (
	"cmp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

func TestRefusals(t *testing.T) {
	const onDisk = "REGISTRY_STORAGE_FILESYSTEM_ROOTDIRECTORY=/var/lib/registry"
	emptyDir := func(s *Server) {
		s.Deployment.Spec.Template.Spec.Volumes[0].VolumeSource = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	}
	for name, c := range map[string]struct {
		env  string
		edit func(s *Server)
		want string
	}{
		"a claim":                   {env: onDisk},
		"a folder in the claim":     {env: onDisk + "/images"},
		"an emptyDir":               {env: onDisk, edit: emptyDir, want: "emptyDir"},
		"an emptyDir, by default":   {edit: emptyDir, want: "emptyDir"},
		"beside the claim":          {env: onDisk + "2", want: "goes with its pod"},
		"in memory":                 {env: "REGISTRY_STORAGE=inmemory", want: "goes with its pod"},
		"S3 beside an emptyDir":     {env: "REGISTRY_STORAGE=s3 REGISTRY_STORAGE_S3_BUCKET=images", edit: emptyDir},
		"S3 by its settings":        {env: "REGISTRY_STORAGE_S3_BUCKET=images", edit: emptyDir},
		"no deletes":                {env: "REGISTRY_STORAGE_DELETE_ENABLED=true REGISTRY_STORAGE_DELETE_ENABLED=false", want: "forbids deleting"},
		"read-only on purpose":      {env: maintenance.Variable + "={}", want: "which no prune put there"},
		"read-only by a prune":      {env: maintenance.Variable + "={}", edit: func(s *Server) { s.LeftReadOnly = true }},
		"paused":                    {edit: func(s *Server) { s.Deployment.Spec.Paused = true }, want: "is paused"},
		"a volume for a single pod": {edit: func(s *Server) { s.Claim.Spec.AccessModes = append(s.Claim.Spec.AccessModes, corev1.ReadWriteOncePod) }, want: "ReadWriteOncePod"},
		"no rolling update":         {edit: func(s *Server) { s.Deployment.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType }, want: "Recreate"},
		"another program":           {edit: func(s *Server) { s.Deployment.Spec.Template.Spec.Containers[0].Command = nil }, want: "cannot tell how to collect"},
	} {
		t.Run(name, func(t *testing.T) {
			container := corev1.Container{
				Command:      []string{"/bin/registry", "serve", "/etc/docker/registry/config.yml"},
				VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/var/lib/registry/"}},
			}
			for setting := range strings.FieldsSeq(c.env) {
				variable, value, _ := strings.Cut(setting, "=")
				container.Env = append(container.Env, corev1.EnvVar{Name: variable, Value: value})
			}
			s := &Server{Registry: maintenance.Registry{Deployment: &appsv1.Deployment{}}, Claim: &corev1.PersistentVolumeClaim{}}
			s.Deployment.Spec.Template.Spec = corev1.PodSpec{Containers: []corev1.Container{container}, Volumes: []corev1.Volume{
				{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}},
			}}
			if c.edit != nil {
				c.edit(s)
			}
			err := cmp.Or(s.CheckStorage(), s.CheckSettings())
			if c.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}
