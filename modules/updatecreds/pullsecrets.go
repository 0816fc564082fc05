package updatecreds

import (
	"context"
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/config"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

var pullSecretNames = map[string][]string{
	registry: {config.ZarfImagePullSecretName, state.RegistryClientTLSSecret},
	git:      {config.ZarfGitServerSecretName},
}

// listPullSecrets splits the service's pull Secrets as zarf does: someone's own, in a namespace that the agent
// ignores, is foreign.
func (u *update) listPullSecrets(ctx context.Context) (managed, foreign []corev1.Secret, err error) {
	for _, name := range pullSecretNames[u.service] {
		found, err := u.client.Typed.CoreV1().Secrets("").List(ctx, metav1.ListOptions{FieldSelector: "metadata.name=" + name})
		if err != nil {
			return nil, nil, fmt.Errorf("listing the pull Secrets: %w", err)
		}
		for _, secret := range found.Items {
			mark := ""
			if secret.Labels[state.ZarfManagedByLabel] != "zarf" {
				namespace, err := u.client.Typed.CoreV1().Namespaces().Get(ctx, secret.Namespace, metav1.GetOptions{})
				if err != nil {
					return nil, nil, fmt.Errorf("reading namespace %s: %w", secret.Namespace, err)
				}
				mark = namespace.Labels[cluster.AgentLabel]
			}
			if mark == "ignore" || mark == "skip" {
				foreign = append(foreign, secret)
			} else {
				managed = append(managed, secret)
			}
		}
	}
	return managed, foreign, nil
}

// stalePullSecrets also finds those that zarf leaves behind: client certificates in ignored namespaces.
func (u *update) stalePullSecrets(ctx context.Context, zarfState *state.State) ([]drift.PullSecret, error) {
	managed, _, err := u.listPullSecrets(ctx)
	if err != nil || len(managed) == 0 {
		return nil, err
	}
	// The checker looks in each namespace that a release's objects name.
	holders := &kube.Release{Namespace: state.ZarfNamespaceName}
	exists := map[drift.PullSecret]bool{}
	for _, secret := range managed {
		object := &unstructured.Unstructured{}
		object.SetNamespace(secret.Namespace)
		holders.Objects, exists[drift.PullSecret{Namespace: secret.Namespace, Name: secret.Name}] = append(holders.Objects, object), true
	}
	broken, err := (&drift.Checker{Client: u.client}).PullSecrets(ctx, zarfState, holders)
	return slices.DeleteFunc(broken, func(secret drift.PullSecret) bool { return !exists[secret] }), err
}

func (u *update) repairPullSecrets(ctx context.Context, zarfState *state.State) error {
	stale, err := u.stalePullSecrets(ctx, zarfState)
	if err != nil {
		return err
	}
	return drift.RepairPullSecrets(ctx, u.client, zarfState, stale)
}
