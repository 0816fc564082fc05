package cluster

import (
	"fmt"
	"net"
	"os"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// provider is a kind of cluster.
type provider interface {
	// usable says what the machine lacks to run this kind.
	usable() error
	// start brings a cluster up from dir, which holds audit/policy.yaml and images.tar. It writes dir/kubeconfig, and
	// has the API server write audit/log.
	start(t suite.T, dir string, s settings) machine
	// listen opens a port on every address of the node that was started from dir.
	listen(dir, port string) (net.Listener, error)
}

// machine is a started cluster.
type machine struct {
	// stop removes the cluster and its folder.
	stop func() error
	// failure is non-nil once the cluster has broken down.
	failure func() error
}

// chooseProvider honours E2E_PROVIDER, and otherwise prefers k3d.
func chooseProvider() (provider, error) {
	switch name := os.Getenv("E2E_PROVIDER"); name {
	case "k3d":
		return k3d{}, k3d{}.usable()
	case "native":
		return native{}, native{}.usable()
	case "":
	default:
		return nil, fmt.Errorf("E2E_PROVIDER is %q: use k3d or native", name)
	}
	k3dErr := k3d{}.usable()
	if k3dErr == nil {
		return k3d{}, nil
	}
	if err := (native{}).usable(); err != nil {
		return nil, fmt.Errorf("no kind of cluster can run here:\n%w\n%w", k3dErr, err)
	}
	return native{}, nil
}

// Check says what is missing if no kind of cluster can run on this machine.
func Check() error {
	_, err := chooseProvider()
	return err
}
