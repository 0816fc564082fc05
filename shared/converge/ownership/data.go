package ownership

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// Sparing returns the observation with some objects marked to outlive their releases.
func (o Observed) Sparing(spares func(kube.Ref) bool) Observed {
	o.Live = maps.Clone(o.Live)
	for ref, object := range o.Live {
		object.Spared = object.Spared || spares(ref)
		o.Live[ref] = object
	}
	return o
}

// HoldsData is for the objects whose deletion loses more than a deploy can bring back.
func HoldsData(ref kube.Ref) bool {
	return isCRD(ref) || (ref.Group == "" && (ref.Kind == claimKind || ref.Kind == "PersistentVolume"))
}

// HeldBy matches the objects that any of the releases has in its manifest.
func HeldBy(releases ...*kube.Release) func(kube.Ref) bool {
	return func(ref kube.Ref) bool {
		return slices.ContainsFunc(releases, func(release *kube.Release) bool {
			return slices.ContainsFunc(release.Objects, func(object *unstructured.Unstructured) bool { return names(release, object, ref) })
		})
	}
}

const claimKind = "PersistentVolumeClaim"

// Claim is a volume claim that Kubernetes would delete with its owner, as a StatefulSet's retention policy can ask.
type Claim struct {
	Ref, Owner kube.Ref
	OwnerUID   types.UID
}

// readClaims finds the claims that the objects own. A user who may not list claims is told nothing of them.
func (o *observer) readClaims(ctx context.Context) error {
	owners, namespaces := map[types.UID]kube.Ref{}, map[string]bool{}
	for ref, object := range o.Live {
		if ref.Namespace != "" {
			owners[object.UID], namespaces[ref.Namespace] = ref, true
		}
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		claims, err := o.client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"), namespace, "")
		if err != nil && !kube.Denied(err) {
			return fmt.Errorf("listing the volume claims in %s: %w", namespace, err)
		}
		for _, claim := range claims {
			for _, reference := range claim.OwnerReferences {
				if owner, isOurs := owners[reference.UID]; isOurs {
					o.Claims = append(o.Claims, Claim{kube.Ref{Kind: claimKind, Namespace: namespace, Name: claim.Name}, owner, reference.UID})
				}
			}
		}
	}
	return nil
}

// Data is what stays so that none is lost.
type Data struct {
	// Kept lists the objects that would otherwise go, Claims included.
	Kept []kube.Ref
	// Claims must be released from their owners before those are deleted.
	Claims []Claim
}

// DataAmong picks the data out of what an operation would delete.
func (o Observed) DataAmong(deleted []kube.Ref) (data Data) {
	data.Kept = slices.DeleteFunc(slices.Clone(deleted), func(ref kube.Ref) bool { return !HoldsData(ref) })
	for _, claim := range o.Claims {
		if slices.Contains(deleted, claim.Owner) && !HoldsData(claim.Owner) {
			data.Kept, data.Claims = append(data.Kept, claim.Ref), append(data.Claims, claim)
		}
	}
	slices.SortFunc(data.Kept, func(a, b kube.Ref) int { return strings.Compare(a.String(), b.String()) })
	data.Kept = slices.Compact(data.Kept)
	return data
}

// Names reads as "PersistentVolumeClaim shop/data".
func (d Data) Names() []string {
	var names []string
	for _, ref := range d.Kept {
		names = append(names, ref.String())
	}
	return names
}

// Warning is empty if nothing is kept.
func (d Data) Warning() string {
	if len(d.Kept) == 0 {
		return ""
	}
	return "volume claims and CRDs are kept, so that no data is lost: " + summary(d.Names()) + ". Delete them with zarf_kubectl once they are not needed"
}

// ReleaseClaims lets the claims outlive their owners.
func (d Data) ReleaseClaims(ctx context.Context, client *kube.Client) error {
	for _, claim := range d.Claims {
		if err := unlessGone(claim.release(ctx, client)); err != nil {
			return fmt.Errorf("keeping %s, which belongs to %s: %w", claim.Ref, claim.Owner, err)
		}
	}
	return nil
}

func (c Claim) release(ctx context.Context, client *kube.Client) error {
	// Otherwise its controller would take the claim back.
	if c.Owner.Group == "apps" && c.Owner.Kind == "StatefulSet" {
		retain := []byte(`{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenDeleted":"Retain"}}}`)
		_, err := client.Typed.AppsV1().StatefulSets(c.Owner.Namespace).Patch(ctx, c.Owner.Name, types.MergePatchType, retain, metav1.PatchOptions{FieldManager: "zarf-ansible"})
		if err != nil {
			return err
		}
	}
	claims := client.Typed.CoreV1().PersistentVolumeClaims(c.Ref.Namespace)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := claims.Get(ctx, c.Ref.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(live.OwnerReferences, func(reference metav1.OwnerReference) bool { return reference.UID == c.OwnerUID })
		patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"resourceVersion": live.ResourceVersion, "ownerReferences": others}})
		if err == nil {
			_, err = claims.Patch(ctx, c.Ref.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "zarf-ansible"})
		}
		return err
	})
}
