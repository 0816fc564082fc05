package kube

import (
	"context"
	"errors"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

// Forward connects one of zarf's port-forwards, which outlives the call.
func Forward(ctx context.Context, tunnel *cluster.Tunnel) error {
	return connect(ctx, func(ctx context.Context) error {
		_, err := tunnel.Connect(ctx)
		return err
	})
}

// ForwardToRegistry returns the address at which zarf reaches a registry, and the port-forward if it takes one.
func ForwardToRegistry(
	ctx context.Context, zarf *cluster.Cluster, registry state.RegistryInfo,
) (endpoint string, tunnel *cluster.Tunnel, err error) {
	err = connect(ctx, func(ctx context.Context) (err error) {
		endpoint, tunnel, err = zarf.ConnectToZarfRegistryEndpoint(ctx, registry)
		return err
	})
	return endpoint, tunnel, err
}

// ReadyRegistryPod returns a pod that serves zarf's own registry.
func ReadyRegistryPod(ctx context.Context, zarf *cluster.Cluster) (*corev1.Pod, error) {
	core := zarf.Clientset.CoreV1()
	service, err := core.Services(state.ZarfNamespaceName).Get(ctx, cluster.ZarfRegistryName, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	pods, err := core.Pods(state.ZarfNamespaceName).
		List(ctx, metav1.ListOptions{LabelSelector: labels.FormatLabels(service.Spec.Selector)})
	if err != nil {
		return nil, err
	}
	for _, pod := range pods.Items {
		isReady := slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
			return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
		})
		if isReady && pod.DeletionTimestamp == nil {
			return &pod, nil
		}
	}
	return nil, errors.New("the registry has no pod that is ready")
}

// connect gives zarf's six attempts one deadline, and reports only the first of their errors.
func connect(ctx context.Context, attempts func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stall.Limit, stall.Error(stall.Limit))
	defer cancel()
	err := attempts(ctx)
	var retried interface{ WrappedErrors() []error }
	if errors.As(err, &retried) && len(retried.WrappedErrors()) > 0 {
		return retried.WrappedErrors()[0]
	}
	return err
}
