package drift

import (
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// ListPullSecrets finds those of the given names in every namespace, and splits them as zarf does:
// someone's own, in a namespace that the agent ignores, is foreign.
func ListPullSecrets(
	ctx context.Context, client *kube.Client, names ...string,
) (managed, foreign []corev1.Secret, err error) {
	for _, name := range names {
		found, err := client.Typed.CoreV1().Secrets("").List(ctx, metav1.ListOptions{
			FieldSelector: "metadata.name=" + name,
		})
		if err != nil {
			return nil, nil, fmt.Errorf("listing the pull Secrets: %w", err)
		}
		for _, secret := range found.Items {
			mark := ""
			if secret.Labels[state.ZarfManagedByLabel] != "zarf" {
				namespace, err := client.Typed.CoreV1().Namespaces().Get(ctx, secret.Namespace, metav1.GetOptions{})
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

// HoldersOf makes up a release with objects in the Secrets' namespaces, since those are where PullSecrets looks.
func HoldersOf(secrets []corev1.Secret) *kube.Release {
	holders := &kube.Release{Namespace: state.ZarfNamespaceName}
	for _, secret := range secrets {
		object := &unstructured.Unstructured{}
		object.SetNamespace(secret.Namespace)
		holders.Objects = append(holders.Objects, object)
	}
	return holders
}
