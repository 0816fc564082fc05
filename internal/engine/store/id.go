package store

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// ID tells the store's cluster, or its host, from any other.
// A user who may not read kube-system has only the address to go by.
func (s Store) ID(ctx context.Context) (string, error) {
	if s.Client == nil {
		return "host " + receipt.Host(), nil
	}
	system, err := memo.Get(ctx, "namespace kube-system", func() (*corev1.Namespace, error) {
		return s.Client.Typed.CoreV1().Namespaces().Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
	})
	if kube.Denied(err) {
		return s.Client.Config.Host, nil
	} else if err != nil {
		return "", fmt.Errorf("reading namespace %s, which identifies the cluster: %w", metav1.NamespaceSystem, err)
	}
	return string(system.UID), nil
}
