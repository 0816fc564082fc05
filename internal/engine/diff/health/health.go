// Package health says which objects of a package's Helm releases are missing or not ready. It only reads.
package health

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/zarf-ansible/zarf-ansible/internal/base/concurrently"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// concurrency bounds the requests in flight, and so the live objects in memory.
const concurrency = 16

// Health returns one sentence for each object of the releases that is missing or not ready, in the releases' order.
// Hooks come and go, and are left out. An object that cannot be read is an error, since it is not known to be well.
func Health(ctx context.Context, client *kube.Client, releases []*kube.Release, ignore drift.Rules) ([]string, error) {
	objects, err := Examine(ctx, client, releases, ignore)
	var sentences []string
	for _, object := range objects {
		if object.Fault != "" {
			sentences = append(sentences, object.Fault)
		}
	}
	return sentences, err
}

// Object is one of a release's, as the cluster has it.
type Object struct {
	// Live is nil if it is missing.
	Live *unstructured.Unstructured
	// Fault is Health's sentence, or empty.
	Fault string
}

// Examine is Health with every object, ready or not.
func Examine(
	ctx context.Context, client *kube.Client, releases []*kube.Release, ignore drift.Rules,
) ([]Object, error) {
	type member struct {
		manifest  *unstructured.Unstructured
		namespace string
	}
	var members []member
	// Two components can deploy one release, as the seed and the registry do.
	listed := map[kube.Ref]bool{}
	for _, release := range releases {
		for _, manifest := range slices.Concat(release.CRDs, release.Objects) {
			if ref := kube.GuessRef(manifest, release.Namespace); ref.Name != "" && !listed[ref] {
				listed[ref] = true
				members = append(members, member{manifest, release.Namespace})
			}
		}
	}

	return concurrently.Map(ctx, concurrency, members, func(ctx context.Context, m member) (Object, error) {
		return examine(ctx, client, m.manifest, m.namespace, ignore)
	})
}

func examine(
	ctx context.Context, client *kube.Client, manifest *unstructured.Unstructured, namespace string, ignore drift.Rules,
) (Object, error) {
	ref, resource, err := client.Locate(manifest, namespace)
	var live *unstructured.Unstructured
	if err == nil {
		live, err = resource.Get(ctx, ref.Name, metav1.GetOptions{})
	}
	switch {
	case err == nil:
		return Object{Live: live, Fault: judge(ref, live)}, nil
	case apierrors.IsServiceUnavailable(err):
		return Object{Fault: fmt.Sprintf("%s cannot be read: the server behind %s does not answer.",
			ref, manifest.GetAPIVersion())}, nil
	case !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err):
		return Object{}, fmt.Errorf("reading the health of %s: %w", ref, err)
	case ignore.ExcuseAbsence(ref, manifest):
		return Object{}, nil
	case meta.IsNoMatchError(err):
		return Object{Fault: fmt.Sprintf("%s is missing: the cluster does not serve that kind in %s.",
			ref, manifest.GetAPIVersion())}, nil
	}
	return Object{Fault: fmt.Sprintf("%s is missing.", ref)}, nil
}

// judge returns nothing for an object that is ready.
func judge(ref kube.Ref, live *unstructured.Unstructured) string {
	sentence := func(verdict, why string) string {
		if why = strings.TrimRight(strings.TrimSpace(why), "."); why != "" {
			verdict += " (" + why + ")"
		}
		return fmt.Sprintf("%s %s.", ref, verdict)
	}
	result, err := status.Compute(live)
	switch {
	case err != nil:
		return sentence("has a status that cannot be read", err.Error())
	case result.Status == status.TerminatingStatus:
		return sentence("is being deleted", "")
	case result.Status == status.FailedStatus:
		return sentence("has failed", result.Message)
	case result.Status != status.CurrentStatus:
		return sentence("is not ready", result.Message)
	}
	if fault := settledFault(ref, live); fault != "" {
		return sentence("is not ready", fault)
	}
	return ""
}

// settledFault finds what kstatus passes, since it asks only whether a rollout has anything left to wait for.
func settledFault(ref kube.Ref, live *unstructured.Unstructured) string {
	switch ref.Group + "/" + ref.Kind {
	case "/Pod":
		if status.GetStringField(live.Object, ".status.phase", "") == "Failed" {
			return "its containers have ended in failure"
		}
	case "apps/StatefulSet":
		wanted, ready := status.GetIntField(live.Object, ".spec.replicas",
			1), status.GetIntField(live.Object, ".status.readyReplicas", 0)
		if ready < wanted {
			return fmt.Sprintf("Ready: %d/%d", ready, wanted)
		}
	case "apiregistration.k8s.io/APIService":
		if object, err := status.GetObjectWithConditions(live.Object); err == nil {
			for _, condition := range object.Status.Conditions {
				if condition.Type == "Available" && condition.Status != "True" {
					return condition.Reason + ": " + condition.Message
				}
			}
		}
	}
	return ""
}
