package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const (
	firstNodePort = 30000
	lastNodePort  = 32767
)

var errNoState = errors.New("zarf has not initialised the cluster, so it has no registry or git server")

// findTarget takes each server that is needed from the parameters, or else from zarf's state.
// It turns to the cluster only if one of them may be behind it.
func (r *run) findTarget(ctx context.Context, needed kinds) (err error) {
	p := r.params
	r.target = artifact.Target{
		Options:     p.Options,
		Attempts:    ptr.Deref(p.Retries, 0),
		ReadsVolume: !p.VerifyLayers,
		Registry: state.RegistryInfo{
			Address: p.RegistryURL, PushUsername: cmp.Or(p.RegistryPushUsername, state.ZarfRegistryPushUser),
			PushPassword: p.RegistryPushPassword,
		},
		Git: state.GitServerInfo{
			Address: p.GitURL, PushUsername: cmp.Or(p.GitPushUsername, state.ZarfGitPushUser),
			PushPassword: p.GitPushPassword,
		},
	}
	r.fromState = kinds{images: needed.images && p.RegistryURL == "", repos: needed.repos && p.GitURL == ""}
	switch registry := "//" + p.RegistryURL; {
	case r.fromState != kinds{}:
		return r.readState(ctx)
	case needed.images && isService(registry), needed.repos && isService(p.GitURL):
		r.target.Cluster, err = r.connect()
		return err
	case needed.images && mayBeNodePort(registry):
		// Like zarf, reach it through the cluster if there is one, and directly if not.
		if connected, err := r.connect(); err == nil {
			if _, err := connected.Clientset.Discovery().ServerVersion(); err == nil {
				r.target.Cluster = connected
			}
		}
	}
	return nil
}

func (r *run) connect() (*cluster.Cluster, error) {
	config, err := r.task.RESTConfig()
	if err != nil {
		return nil, err
	}
	client, err := kube.New(config)
	if err != nil {
		return nil, err
	}
	return client.Zarf, nil
}

func (r *run) readState(ctx context.Context) (err error) {
	var stored *state.State
	if r.target.Cluster, err = r.connect(); err == nil {
		stored, err = r.target.Cluster.LoadState(ctx)
	}
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("%w; run zarf_init first, or set %s", errNoState, r.fromState.parameters())
	} else if err != nil {
		return fmt.Errorf("without %s, the target comes from the cluster: %w",
			r.fromState.parameters(), kube.Explain(err))
	}
	const ignored = "%[1]s_push_username and %[1]s_push_password have no effect without %[1]s_url: " +
		"the login in zarf's state is used"
	if r.fromState.images {
		if differs(r.params.RegistryPushUsername, stored.RegistryInfo.PushUsername) ||
			differs(r.params.RegistryPushPassword, stored.RegistryInfo.PushPassword) {
			r.task.Warn(ignored, "registry")
		}
		r.target.Registry = stored.RegistryInfo
	}
	if r.fromState.repos {
		if differs(r.params.GitPushUsername, stored.GitServer.PushUsername) ||
			differs(r.params.GitPushPassword, stored.GitServer.PushPassword) {
			r.task.Warn(ignored, "git")
		}
		r.target.Git = stored.GitServer
	}
	return nil
}

func differs(given, stored string) bool {
	return given != "" && given != stored
}

// parameters names those that give these kinds a target.
func (k kinds) parameters() string {
	switch k {
	case kinds{images: true}:
		return "registry_url"
	case kinds{repos: true}:
		return "git_url"
	}
	return "registry_url and git_url"
}

func isService(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && strings.HasSuffix(parsed.Hostname(), ".svc.cluster.local")
}

func mayBeNodePort(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	port, err := strconv.Atoi(parsed.Port())
	isLoopback := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
	return err == nil && isLoopback && port >= firstNodePort && port <= lastNodePort
}
