package drift

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// presence says whether something exists. It is unknown to a user who may not look.
type presence int

const (
	absent presence = iota
	present
	unknown
)

// autoscalerKinds all name their workload in spec.scaleTargetRef.
var autoscalerKinds = []schema.GroupKind{
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}, {Group: "keda.sh", Kind: "ScaledObject"},
}

// autoscalers is what could be learnt of those in one namespace.
type autoscalers struct {
	workloads []kube.Ref
	denied    bool
}

func (c *Checker) autoscalerOf(ctx context.Context, workload kube.Ref) (presence, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found, known := c.autoscalers[workload.Namespace]
	if !known {
		var err error
		if found, err = listAutoscalers(ctx, c.Client, workload.Namespace); err != nil {
			return unknown, fmt.Errorf("listing the autoscalers of namespace %s: %w", workload.Namespace, err)
		}
		if c.autoscalers == nil {
			c.autoscalers = map[string]autoscalers{}
		}
		c.autoscalers[workload.Namespace] = found
	}
	switch {
	case slices.Contains(found.workloads, kube.Ref{
		Kind: workload.Kind, Namespace: workload.Namespace, Name: workload.Name,
	}):
		return present, nil
	case found.denied:
		return unknown, nil
	}
	return absent, nil
}

func listAutoscalers(ctx context.Context, client *kube.Client, namespace string) (found autoscalers, _ error) {
	for _, kind := range autoscalerKinds {
		var list *unstructured.UnstructuredList
		mapping, err := client.Mapper.RESTMapping(kind)
		if err == nil {
			list, err = client.Dynamic.Resource(mapping.Resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
		}
		switch {
		case meta.IsNoMatchError(err):
		case kube.Denied(err):
			found.denied = true
		case err != nil:
			return found, err
		default:
			for _, item := range list.Items {
				kind, _ := valueAt(item.Object, "/spec/scaleTargetRef/kind").(string)
				name, _ := valueAt(item.Object, "/spec/scaleTargetRef/name").(string)
				found.workloads = append(found.workloads, kube.Ref{
					Kind: cmp.Or(kind, "Deployment"), Namespace: item.GetNamespace(), Name: name,
				})
			}
		}
	}
	return found, nil
}
