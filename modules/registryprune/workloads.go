package registryprune

import (
	"context"
	"fmt"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/workloads"
)

// workloadImages lists, once each, the images that pods run and that workloads would start, in every namespace.
func workloadImages(ctx context.Context, client kubernetes.Interface) ([]string, error) {
	all, err := workloads.List(ctx, client)
	if err != nil {
		return nil, fmt.Errorf("listing the workloads, whose images must stay: %w", err)
	}
	return workloads.Images(all...), nil
}
