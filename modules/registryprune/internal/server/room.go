package server

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	podresource "k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/registryserver"
)

// obstaclesWidth is what a message shows of the nodes' obstacles, in characters.
const obstaclesWidth = 300

// Node is one on which a new pod of the registry might start.
type Node struct {
	corev1.Node
	// Free is what its pods have not requested.
	Free corev1.ResourceList
}

// ObserveNodes reads the nodes, and the room that each has left.
func (s *Server) ObserveNodes(ctx context.Context, client *kube.Client) error {
	core := client.Typed.CoreV1()
	nodes, err := core.Nodes().List(ctx, metav1.ListOptions{})
	if apierrors.IsForbidden(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("listing the nodes, one of which needs room for a second registry pod: %w", err)
	}
	free := map[string]corev1.ResourceList{}
	for _, node := range nodes.Items {
		free[node.Name] = node.Status.Allocatable.DeepCopy()
		s.Nodes = append(s.Nodes, Node{Node: node, Free: free[node.Name]})
	}
	pods := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return core.Pods(metav1.NamespaceAll).List(ctx, options)
	})
	running := metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
	return pods.EachListItem(ctx, running, func(object runtime.Object) error {
		if pod, isPod := object.(*corev1.Pod); isPod {
			subtract(free[pod.Spec.NodeName], requestsOf(pod))
		}
		return nil
	})
}

func subtract(from, requests corev1.ResourceList) {
	for kind, left := range from {
		left.Sub(requests[kind])
		from[kind] = left
	}
}

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	requests := podresource.PodRequests(pod, podresource.PodResourcesOptions{})
	requests[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return requests
}

// CheckRoom refuses a restart whose new pod could not start beside the old one. That pod has the highest priority,
// so it would evict others, or go to a node to which its volume cannot be attached.
func (s *Server) CheckRoom() (warning string, refusal error) {
	if len(s.Nodes) == 0 {
		return "this user may not list the nodes, so the task cannot tell whether a second pod of zarf's registry " +
			"fits. If it does not, the restart evicts other pods or fails; grant list on nodes", nil
	}
	// A pod has the defaults that its template lacks, such as requests for its limits.
	pod := &corev1.Pod{Spec: s.Deployment.Spec.Template.Spec}
	where, volumesNode := "on any node", ""
	if serving := s.Serving(); len(serving) > 0 {
		pod = &serving[0]
		if s.IsTiedToNode() {
			where, volumesNode = "on the node of its volume", pod.Spec.NodeName
		}
	}
	var obstacles []string
	for _, node := range s.Nodes {
		if volumesNode != "" && node.Name != volumesNode {
			continue
		}
		obstacle := node.obstacleTo(pod)
		if obstacle == "" {
			return "", nil
		}
		obstacles = append(obstacles, node.Name+" "+obstacle)
	}
	return "", fmt.Errorf("nothing was deleted: a prune restarts zarf's registry beside its running pod, and a second "+
		"pod cannot start %s without evicting others, or at all (%s); make room there, or let the node take pods again",
		where, phrase.Fit(obstacles, "; ", obstaclesWidth))
}

// IsTiedToNode says that only pods on one node can reach the images.
func (s *Server) IsTiedToNode() bool {
	if s.Claim != nil {
		return !slices.Contains(s.Claim.Spec.AccessModes, corev1.ReadWriteMany)
	}
	volume := registryserver.Volume(s.pod())
	return volume != nil && volume.HostPath != nil
}

// obstacleTo says why the scheduler would not simply put the pod on this node, or is empty.
func (n Node) obstacleTo(pod *corev1.Pod) string {
	if n.Spec.Unschedulable {
		return "is cordoned"
	}
	repels := func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
	taint, isRepelled := scheduling.FindMatchingUntoleratedTaint(
		klog.Logger{}, n.Spec.Taints, pod.Spec.Tolerations, repels, true)
	if isRepelled {
		return "has the taint " + taint.ToString()
	}
	if isSelected, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(&n.Node); err != nil || !isSelected {
		return "does not match the pod's node selector or affinity"
	}
	requests := requestsOf(pod)
	for _, kind := range slices.Sorted(maps.Keys(requests)) {
		needed, free := requests[kind], n.Free[kind]
		if !needed.IsZero() && needed.Cmp(free) > 0 {
			return fmt.Sprintf("has %s %s free, and the pod requests %s", &free, kind, &needed)
		}
	}
	return ""
}
