package kube

import (
	"context"
	"errors"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/stall"
)

// Forward connects one of zarf's port-forwards, which outlives the call.
func Forward(ctx context.Context, tunnel *cluster.Tunnel) error {
	return connect(ctx, func(ctx context.Context) error {
		_, err := tunnel.Connect(ctx)
		return err
	})
}

// ForwardToRegistry returns the address at which zarf reaches a registry, and the port-forward if it takes one.
func ForwardToRegistry(
	ctx context.Context, zarf *cluster.Cluster, registry state.RegistryInfo,
) (endpoint string, tunnel *cluster.Tunnel, err error) {
	err = connect(ctx, func(ctx context.Context) (err error) {
		endpoint, tunnel, err = zarf.ConnectToZarfRegistryEndpoint(ctx, registry)
		return err
	})
	return endpoint, tunnel, err
}

// connect gives zarf's six attempts one deadline, and reports only the first of their errors.
func connect(ctx context.Context, attempts func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stall.Limit, stall.Error(stall.Limit))
	defer cancel()
	err := attempts(ctx)
	var retried interface{ WrappedErrors() []error }
	if errors.As(err, &retried) && len(retried.WrappedErrors()) > 0 {
		return retried.WrappedErrors()[0]
	}
	return err
}
