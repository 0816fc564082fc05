package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

const replicasPointer = "/spec/replicas"

// isAutoscaled reports whether a workload's replica count is an autoscaler's to decide.
func (c *Checker) isAutoscaled(ctx context.Context, ref kube.Ref, live *unstructured.Unstructured) (bool, error) {
	byAutoscaler := managedBy(func(entry metav1.ManagedFieldsEntry) bool {
		return strings.Contains(entry.Manager, "autoscaler") || strings.HasPrefix(entry.Manager, "keda") ||
			(entry.Manager == "kube-controller-manager" && entry.Subresource == "scale")
	}, live)
	if _, owned := byAutoscaler["f:spec"]["f:replicas"]; owned {
		return true, nil
	}
	// Scaling to zero by hand switches a HorizontalPodAutoscaler off, so it will not put that right.
	if replicas, _, err := unstructured.NestedInt64(live.Object, "spec", "replicas"); err == nil && replicas == 0 {
		return false, nil
	}
	targets, err := c.autoscalerTargets(ctx, ref.Namespace)
	return slices.Contains(targets, kube.Ref{Kind: ref.Kind, Name: ref.Name}), err
}

func (c *Checker) autoscalerTargets(ctx context.Context, namespace string) ([]kube.Ref, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if targets, known := c.autoscaled[namespace]; known || namespace == "" {
		return targets, nil
	}
	autoscalers, err := c.Client.Typed.AutoscalingV1().HorizontalPodAutoscalers(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the autoscalers of namespace %s: %w", namespace, err)
	}
	var targets []kube.Ref
	for _, autoscaler := range autoscalers.Items {
		targets = append(targets, kube.Ref{Kind: autoscaler.Spec.ScaleTargetRef.Kind, Name: autoscaler.Spec.ScaleTargetRef.Name})
	}
	if c.autoscaled == nil {
		c.autoscaled = map[string][]kube.Ref{}
	}
	c.autoscaled[namespace] = targets
	return targets, nil
}
