// Package server knows zarf's own registry as a workload:
// whether it can be restarted, and how its garbage is collected.
package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/diagnose"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
	"github.com/zarf-ansible/zarf-ansible/shared/maintenance"
)

const name = maintenance.Namespace + "/" + maintenance.Deployment

// Server is plain data.
type Server struct {
	maintenance.Registry
	// Claim is the one that holds the images, if one does.
	Claim *corev1.PersistentVolumeClaim
	// LeftReadOnly says that it was a prune that made the registry read-only.
	LeftReadOnly bool
	// Nodes is empty until ObserveNodes, and after it if the user may not list them.
	Nodes []Node
}

// Observe reads the registry's Deployment, pods and claim.
func Observe(ctx context.Context, client *kube.Client) (s *Server, err error) {
	s = &Server{}
	if s.Registry, err = maintenance.Observe(ctx, client.Typed); apierrors.IsNotFound(err) {
		return nil,
			errors.New("zarf's state names its own registry, and there is no Deployment " + name + "; run zarf_init")
	} else if err != nil {
		return nil, err
	}
	if volume := registryserver.Volume(s.pod()); volume != nil && volume.PersistentVolumeClaim != nil {
		s.Claim, err = client.Typed.CoreV1().PersistentVolumeClaims(maintenance.Namespace).
			Get(ctx, volume.PersistentVolumeClaim.ClaimName, metav1.GetOptions{})
		if err != nil {
			return nil, fmt.Errorf("reading the registry's volume claim: %w", err)
		}
	}
	mark, err := maintenance.Find(ctx, client.Typed)
	s.LeftReadOnly = mark.ReadOnly
	return s, err
}

func (s *Server) pod() corev1.PodSpec { return s.Deployment.Spec.Template.Spec }

// CheckStorage refuses a registry that a restart would empty.
func (s *Server) CheckStorage() error {
	volume := registryserver.Volume(s.pod())
	if (volume == nil && registryserver.UsesObjectStore(s.pod())) ||
		(volume != nil && volume.EmptyDir == nil && volume.Ephemeral == nil) {
		return nil
	}
	return errors.New("zarf's registry keeps its images in an emptyDir or other storage that goes with its pod, " +
		"and a prune restarts that pod, which would lose them all; " +
		"give the registry a volume claim (REGISTRY_PVC_ENABLED in zarf_init's set_variables) or an object store first")
}

// CheckSettings refuses a registry that could not delete, restart or collect.
func (s *Server) CheckSettings() error {
	_, isReadOnly := registryserver.Setting(s.pod(), maintenance.Variable)
	deletes, isSet := registryserver.Setting(s.pod(), "REGISTRY_STORAGE_DELETE_ENABLED")
	mayDelete, _ := strconv.ParseBool(deletes)
	switch spec := s.Deployment.Spec; {
	case isReadOnly && !s.LeftReadOnly:
		return fmt.Errorf("the Deployment %s sets %s, which no prune put there; remove that variable, "+
			"from REGISTRY_EXTRA_ENVS too if it is there", name, maintenance.Variable)
	case isSet && !mayDelete:
		return fmt.Errorf("the Deployment %s forbids deleting images; "+
			"set its variable REGISTRY_STORAGE_DELETE_ENABLED to true", name)
	case spec.Paused:
		return fmt.Errorf("the Deployment %s is paused, and a prune must restart it; resume its rollout", name)
	case s.Claim != nil && slices.Contains(s.Claim.Spec.AccessModes, corev1.ReadWriteOncePod):
		return fmt.Errorf("the registry's claim %s is ReadWriteOncePod, "+
			"so no new pod could start beside the old one; use a ReadWriteOnce or ReadWriteMany claim", s.Claim.Name)
	case spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType:
		return fmt.Errorf("the Deployment %s has the strategy Recreate, so a restart would stop all pulls, "+
			"that of the registry's own image too; set its strategy to RollingUpdate", name)
	case s.collector() == nil:
		return fmt.Errorf("the Deployment %s does not run `registry serve <configuration>`, "+
			"so a prune cannot tell how to collect its garbage; use the registry of zarf's init package", name)
	}
	return nil
}

// ExplainRestart adds why the registry's pods do not start.
func ExplainRestart(ctx context.Context, client *kube.Client, err error) error {
	explained := kube.Explain(err)
	if ctx.Err() != nil || apierrors.ReasonForError(err) != metav1.StatusReasonUnknown || kube.Unreachable(err) {
		return explained
	}
	faults, _ := diagnose.Pods(ctx, client.Typed, maintenance.Namespace)
	return fmt.Errorf("%w. %s", err, strings.Join(append(faults,
		"A new pod must start beside the old one, "+
			"which takes room on the same node if the volume is ReadWriteOnce; make room, or raise timeout"), "\n"))
}
