package observed

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
)

// deniedToZarf makes the requests with which zarf waits for the cluster. Refused, it would retry them until it is out
// of time, and then say that it cannot connect.
func (o *Observer) deniedToZarf(ctx context.Context, deploying []desired.Component) error {
	if o.Client == nil || !slices.ContainsFunc(deploying, desired.Component.RequiresCluster) {
		return nil
	}
	one := metav1.ListOptions{Limit: 1}
	_, nodesErr := o.Client.Typed.CoreV1().Nodes().List(ctx, one)
	_, podsErr := o.Client.Typed.CoreV1().Pods(metav1.NamespaceAll).List(ctx, one)
	return errors.Join(
		slices.DeleteFunc([]error{nodesErr, podsErr}, func(err error) bool { return !kube.Denied(err) })...)
}
