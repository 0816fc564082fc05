package soak

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"gotest.tools/v3/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// A bare API server has no controllers. This file plays those that decide whether a claim lives.

type watcher interface {
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// follow calls act for each change to one of the site's objects, in order, until the test ends.
func follow[T metav1.Object](t *testing.T, s site, source watcher, act func(context.Context, T, bool) error) {
	ctx := t.Context()
	events, err := source.Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	assert.NilError(t, err)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for event := range events.ResultChan() {
			object, isObject := event.Object.(T)
			if !isObject || !s.has(object) {
				continue
			}
			if err := act(ctx, object, event.Type == watch.Deleted); err != nil && ctx.Err() == nil {
				t.Errorf("the soak's controller failed on %s: %v", object.GetName(), err)
			}
		}
		if ctx.Err() == nil {
			t.Error("the API server ended the watch of the soak's controller")
		}
	})
}

func unlessGone(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// dropFinalizers leaves alone a new object that has taken the name.
func (s site) dropFinalizers(ctx context.Context, kind generate.Kind, object metav1.Object) error {
	patch := fmt.Appendf(nil, `{"metadata": {"uid": %q, "finalizers": null}}`, object.GetUID())
	client := s.Dynamic.Resource(s.pkg.Resource(kind)).Namespace(object.GetNamespace())
	_, err := client.Patch(ctx, object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	if apierrors.IsInvalid(err) || apierrors.IsConflict(err) {
		return nil
	}
	return unlessGone(err)
}

// endProtection lets a deleted claim or volume go, as no pod uses it.
func (s site) endProtection(t *testing.T) {
	for _, kind := range []generate.Kind{generate.Claim, generate.Volume} {
		source := s.Dynamic.Resource(s.pkg.Resource(kind))
		follow(t, s, source, func(ctx context.Context, object metav1.Object, gone bool) error {
			if gone || object.GetDeletionTimestamp() == nil {
				return nil
			}
			return s.dropFinalizers(ctx, kind, object)
		})
	}
}

// statefulSets makes a StatefulSet's claims, and applies its retention policy as the garbage collector would.
type statefulSets struct {
	site site

	mu sync.Mutex
	// seen is each StatefulSet as it was last acted on. Its pods are taken to come and go at once.
	seen map[types.UID]*appsv1.StatefulSet
	// causes says why a claim was deleted.
	causes map[types.UID]string
}

func runStatefulSets(t *testing.T, s site) *statefulSets {
	c := &statefulSets{site: s, seen: map[types.UID]*appsv1.StatefulSet{}, causes: map[types.UID]string{}}
	follow(t, s, s.Client.AppsV1().StatefulSets(""), c.act)
	return c
}

func (c *statefulSets) isBehind(t suite.T) bool {
	t.Helper()
	list, err := c.site.Client.AppsV1().StatefulSets("").List(context.Background(), metav1.ListOptions{})
	assert.NilError(t, err)
	versions := map[types.UID]string{}
	for _, set := range list.Items {
		if c.site.has(&set) {
			versions[set.UID] = set.ResourceVersion
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return !maps.EqualFunc(c.seen, versions, func(set *appsv1.StatefulSet, version string) bool {
		return set.ResourceVersion == version
	})
}

func (c *statefulSets) causeOfDeletion(claim types.UID) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.causes[claim]
}

func (c *statefulSets) act(ctx context.Context, set *appsv1.StatefulSet, gone bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var pods int32
	if last := c.seen[set.UID]; last != nil {
		pods = *last.Spec.Replicas
	}
	c.seen[set.UID] = set
	if gone {
		delete(c.seen, set.UID)
	}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if gone || set.DeletionTimestamp != nil {
			return c.collect(ctx, set)
		}
		for ordinal := range max(pods, *set.Spec.Replicas) {
			if err := unlessGone(c.syncClaim(ctx, set, ordinal)); err != nil {
				return err
			}
		}
		return nil
	})
}

// syncClaim acts for a pod that runs, or that is just being scaled away.
func (c *statefulSets) syncClaim(ctx context.Context, set *appsv1.StatefulSet, ordinal int32) error {
	claims, template := c.site.Client.CoreV1().PersistentVolumeClaims(set.Namespace), set.Spec.VolumeClaimTemplates[0]
	name := fmt.Sprintf("%s-%s-%d", template.Name, set.Name, ordinal)
	runs := ordinal < *set.Spec.Replicas
	claim, err := claims.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) && runs {
		template.ObjectMeta = metav1.ObjectMeta{Name: name, Labels: set.Spec.Selector.MatchLabels}
		claim, err = claims.Create(ctx, &template, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	const deletes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	policy := set.Spec.PersistentVolumeClaimRetentionPolicy
	if !runs && policy.WhenScaled == deletes {
		return c.disown(ctx, claim, set, "was scaled down under whenScaled: Delete")
	}
	if (policy.WhenDeleted == deletes) == metav1.IsControlledBy(claim, set) {
		return nil
	}
	claim.OwnerReferences = otherOwners(claim, set)
	if policy.WhenDeleted == deletes {
		owner := metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind(generate.StatefulSet.Name))
		claim.OwnerReferences = append(claim.OwnerReferences, *owner)
	}
	_, err = claims.Update(ctx, claim, metav1.UpdateOptions{})
	return err
}

// collect deals with the claims of a StatefulSet that is deleted, and lets it go.
func (c *statefulSets) collect(ctx context.Context, set *appsv1.StatefulSet) error {
	claims := c.site.Client.CoreV1().PersistentVolumeClaims(set.Namespace)
	list, err := claims.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, claim := range list.Items {
		switch {
		case !metav1.IsControlledBy(&claim, set):
		case slices.Contains(set.Finalizers, metav1.FinalizerOrphanDependents):
			claim.OwnerReferences = otherOwners(&claim, set)
			_, err = claims.Update(ctx, &claim, metav1.UpdateOptions{})
		default:
			err = c.disown(ctx, &claim, set, "was deleted while it owned the claim")
		}
		if unlessGone(err) != nil {
			return err
		}
	}
	if len(set.Finalizers) == 0 {
		return nil
	}
	return c.site.dropFinalizers(ctx, generate.StatefulSet, set)
}

// disown deletes a claim, unless it has another owner.
func (c *statefulSets) disown(
	ctx context.Context, claim *corev1.PersistentVolumeClaim, set *appsv1.StatefulSet, because string,
) error {
	claims := c.site.Client.CoreV1().PersistentVolumeClaims(claim.Namespace)
	claim.OwnerReferences = otherOwners(claim, set)
	if len(claim.OwnerReferences) > 0 {
		_, err := claims.Update(ctx, claim, metav1.UpdateOptions{})
		return err
	}
	c.causes[claim.UID] = fmt.Sprintf("StatefulSet %s %s", set.Name, because)
	return claims.Delete(ctx, claim.Name, metav1.DeleteOptions{})
}

func otherOwners(claim *corev1.PersistentVolumeClaim, set *appsv1.StatefulSet) []metav1.OwnerReference {
	return slices.DeleteFunc(claim.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.UID == set.UID
	})
}
