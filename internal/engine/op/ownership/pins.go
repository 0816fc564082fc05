package ownership

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Kubernetes deletes an object once all of its owners are gone, so one that owns itself stays. Taking its owners away
// instead would not do, since their controllers put themselves back.
type pinning []Pin

func (w pinning) Apply(ctx context.Context, client *kube.Client) error {
	for _, pin := range w {
		err := editMetadata(ctx, client, pin.Ref, func(live *unstructured.Unstructured) (map[string]any, error) {
			if slices.ContainsFunc(live.GetOwnerReferences(), isTo(live.GetUID())) {
				return nil, nil
			}
			itself := metav1.OwnerReference{
				APIVersion: live.GetAPIVersion(), Kind: live.GetKind(), Name: live.GetName(), UID: live.GetUID(),
			}
			return map[string]any{"ownerReferences": append(live.GetOwnerReferences(), itself)}, nil
		})
		if err != nil {
			return fmt.Errorf("keeping Kubernetes from deleting %s with its owner: %w", pin.Ref, err)
		}
	}
	return nil
}

const (
	// unpinPatience outlasts a pod's default grace period.
	unpinPatience = 45 * time.Second
	unpinInterval = 500 * time.Millisecond
)

// unpinning takes the pin away together with the owners that have gone. While one is still going, its controller
// could put it back. So it waits, and in the end leaves the pin, which does nothing but keep the object.
type unpinning []Pin

func (w unpinning) Apply(ctx context.Context, client *kube.Client) error {
	waiting := slices.Clone(w)
	deadline := time.Now().Add(unpinPatience)
	for {
		var still []Pin
		for _, pin := range waiting {
			isFree, err := pin.release(ctx, client)
			if err != nil {
				return fmt.Errorf("taking the temporary owner off %s: %w", pin.Ref, err)
			}
			if !isFree {
				still = append(still, pin)
			}
		}
		waiting = still
		if len(waiting) == 0 || time.Now().After(deadline) {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(unpinInterval):
		}
	}
}

func (p Pin) release(ctx context.Context, client *kube.Client) (isFree bool, err error) {
	isFree = true
	err = editMetadata(ctx, client, p.Ref, func(live *unstructured.Unstructured) (map[string]any, error) {
		references := live.GetOwnerReferences()
		if !slices.ContainsFunc(references, isTo(live.GetUID())) {
			return nil, nil
		}
		isShedding, err := p.isBeingShed(ctx, client)
		if err != nil {
			return nil, err
		}
		isFree = !isShedding || live.GetDeletionTimestamp() != nil
		var lasting []metav1.OwnerReference
		for _, reference := range slices.DeleteFunc(references, isTo(live.GetUID())) {
			fate, err := fateOf(ctx, client, p.Ref, reference, []types.UID{live.GetUID()})
			if err != nil {
				return nil, err
			}
			isFree = isFree && fate != going
			if fate == lasts {
				lasting = append(lasting, reference)
			}
		}
		if !isFree {
			return nil, nil
		}
		return map[string]any{"ownerReferences": lasting}, nil
	})
	if kube.Denied(err) {
		return true, nil // What cannot be looked at may still be going, so the pin stays.
	}
	return isFree, err
}

// isBeingShed says that a claim's pod has yet to go, and that its StatefulSet's controller may still hand it the claim.
func (p Pin) isBeingShed(ctx context.Context, client *kube.Client) (bool, error) {
	if p.StatefulSet == "" {
		return false, nil
	}
	setRef := kube.Ref{Group: "apps", Kind: "StatefulSet", Namespace: p.Ref.Namespace, Name: p.StatefulSet}
	live, err := client.Get(ctx, setRef)
	if err != nil {
		return false, err
	}
	set := StatefulSet{Templates: []string{templateOf(p)}}
	if live != nil {
		set = statefulSetOf(live, nil, setRef)
	}
	ordinal, isIts := set.ordinalOf(setRef, p.Ref)
	if !isIts || set.runs(ordinal) {
		return false, nil
	}
	pod, err := client.Get(ctx, kube.Ref{
		Kind: "Pod", Namespace: p.Ref.Namespace, Name: fmt.Sprintf("%s-%d", p.StatefulSet, ordinal),
	})
	// The pods of a set that is gone begin to go only once the controllers know that.
	return pod != nil && (live != nil || pod.GetDeletionTimestamp() == nil), err
}

func templateOf(p Pin) string {
	end := strings.LastIndex(p.Ref.Name, "-"+p.StatefulSet+"-")
	return p.Ref.Name[:max(0, end)]
}

type ownerFate int

const (
	gone ownerFate = iota
	going
	lasts
)

// fateOf judges an owner as the garbage collector will.
// below holds the objects on the way to it, since owners may form a cycle.
func fateOf(
	ctx context.Context, client *kube.Client, dependent kube.Ref, reference metav1.OwnerReference, below []types.UID,
) (ownerFate, error) {
	if slices.Contains(below, reference.UID) {
		return lasts, nil
	}
	owner, err := client.Get(ctx, ownerRef(dependent, reference))
	switch {
	case owner == nil || owner.GetUID() != reference.UID:
		return gone, err
	case owner.GetDeletionTimestamp() != nil:
		return going, nil
	case len(owner.GetOwnerReferences()) == 0:
		return lasts, nil
	}
	for _, above := range owner.GetOwnerReferences() {
		fate, err := fateOf(ctx, client, dependent, above, append(slices.Clip(below), reference.UID))
		if fate == lasts || err != nil {
			return fate, err
		}
	}
	return going, nil
}
