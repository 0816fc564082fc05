package drift

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// standInNamespace takes the dry runs of objects whose own does not exist yet.
// Every cluster has it, and hardly any gives it defaults or limits.
const standInNamespace = corev1.NamespaceNodeLease

func lacksNamespace(err error) bool {
	refusal := refusalIn(err)
	return refusal != nil && apierrors.IsNotFound(err) &&
		refusal.ErrStatus.Details != nil && refusal.ErrStatus.Details.Kind == "namespaces"
}

// dryRunElsewhere keeps only the answers that hold in any namespace.
func (t target) dryRunElsewhere(ctx context.Context, client *kube.Client, options metav1.CreateOptions) error {
	object := t.desired()
	object.SetNamespace(standInNamespace)
	if groupKind(t.ref) == "Pod" {
		// Admission would stop at the missing account, before the Pod is validated.
		unstructured.RemoveNestedField(object.Object, "spec", "serviceAccountName")
	}
	_, resource, err := client.Locate(object, standInNamespace)
	if err == nil {
		_, err = resource.Create(ctx, object, options)
	}
	if refusal := refusalIn(err); kube.Denied(err) ||
		(refusal != nil && !slices.Contains([]ground{malformed, invalid, allocated}, groundOf(refusal))) {
		return nil
	}
	return err
}

// kindInNamespace is what a right to write is given for.
func (t target) kindInNamespace() kube.Ref {
	ref := t.ref
	ref.Name = ""
	return ref
}

// passesElsewhere spares the 50 ms for which an API server waits before it says that a namespace is missing.
// It is tried once another object of the kind has had that answer, which shows the right to write there.
// Only a success counts.
func (c *Checker) passesElsewhere(ctx context.Context, t target) bool {
	if _, isHomeless := c.homeless.Load(t.kindInNamespace()); !isHomeless || !t.release.ServerSide {
		return false
	}
	object := t.desired()
	object.SetNamespace(standInNamespace)
	var err error
	if _, t.resource, err = c.Client.Locate(object, standInNamespace); err != nil {
		return false
	}
	created, err := t.apply(ctx, object, true)
	// One with a version was there already, and may have supplied what this one lacks.
	return err == nil && created.GetResourceVersion() == ""
}
