package drift

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// platformManagers add to every webhook, and add the same again whenever it is gone. A webhook's selectors and rules
// are atomic, so whoever adds to one owns all of it. AKS's admissionsenforcer keeps webhooks away from AKS's own
// namespaces.
var platformManagers = []string{"admissionsenforcer"}

func isWebhookConfiguration(ref kube.Ref) bool {
	return ref.Group == "admissionregistration.k8s.io" &&
		(ref.Kind == "MutatingWebhookConfiguration" || ref.Kind == "ValidatingWebhookConfiguration")
}

func isPlatform(entry metav1.ManagedFieldsEntry) bool {
	return slices.Contains(platformManagers, entry.Manager)
}

// isWithPlatform is for a conflict that PrepareWebhooks clears.
func (c Conflict) isWithPlatform() bool {
	return isWebhookConfiguration(c.Ref) && slices.Contains(platformManagers, c.Owner)
}

// PrepareWebhooks lets Helm apply the releases' webhooks without forcing any other conflict.
// Call it just before zarf runs.
// It ends the platform's ownership of their fields, and changes no value.
// The platform adds its part again after the apply.
func PrepareWebhooks(ctx context.Context, client *kube.Client, releases ...*kube.Release) error {
	for _, release := range releases {
		targets, err := locate(client, release, webhooksOf(release))
		if err != nil {
			return err
		}
		for _, t := range targets {
			err := retry.RetryOnConflict(retry.DefaultBackoff,
				func() error { return t.dropPlatformManagers(ctx) })
			if err != nil {
				return fmt.Errorf("taking the fields of %s back from the platform: %w", t.ref, err)
			}
		}
	}
	return nil
}

// HasWebhooks reports whether PrepareWebhooks has anything to look at.
func HasWebhooks(release *kube.Release) bool { return len(webhooksOf(release)) > 0 }

func webhooksOf(release *kube.Release) []*unstructured.Unstructured {
	return slices.DeleteFunc(slices.Clone(release.Objects), func(object *unstructured.Unstructured) bool {
		return !release.ServerSide || !isWebhookConfiguration(kube.RefOf(object))
	})
}

func (t target) dropPlatformManagers(ctx context.Context) error {
	live, err := t.live(ctx)
	if err != nil || live == nil || !slices.ContainsFunc(live.GetManagedFields(), isPlatform) {
		return err
	}
	return t.setManagers(ctx, live, slices.DeleteFunc(live.GetManagedFields(), isPlatform))
}
