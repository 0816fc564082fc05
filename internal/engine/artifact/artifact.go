// Package artifact finds which of a package's images and git refs are not where zarf would push them,
// and pushes the images.
package artifact

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/base/memo"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/remote"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// concurrency bounds the requests in flight to one server.
const concurrency = 8

// ErrUnreachable marks a registry or git server that could not be asked at all.
var ErrUnreachable = errors.New("cannot reach")

// Target is where zarf pushes to, from its state or from a task's parameters.
type Target struct {
	// Cluster may be nil when neither server is in one.
	Cluster  *cluster.Cluster
	Registry state.RegistryInfo
	Git      state.GitServerInfo
	// Options gives the settings for TLS and plain HTTP.
	Options source.Options
	// Attempts is how many times a push is tried. Zero means zarf's default.
	Attempts int
	// ReadsVolume takes what it can from the files of zarf's own registry, and asks the registry only for the rest.
	ReadsVolume bool
}

// Kind is the sort of thing that a finding is about.
type Kind string

// The kinds of finding.
const (
	KindImage Kind = "image"
	KindRepo  Kind = "repo"
)

// Finding is one tag or ref that differs from the package.
type Finding struct {
	Kind Kind
	// Name is the image or the repository, as the package names it.
	Name string
	// Ref is the tag or git ref at the target.
	// Want is its digest or hash in the package, and Have at the target, if any.
	Ref, Want, Have string
	// Detail is a sentence for people, with the cure if a push is none.
	Detail string
	// Repairable says that zarf's push would put it right. Anything else deserves a warning, and is no reason to push.
	Repairable bool
	// StopsPush says that zarf's push of the repository would fail on it, whichever refs are to be pushed.
	StopsPush bool
}

// Checker compares components with one target. It opens each tunnel once, on first use, and is safe for concurrent use.
type Checker struct {
	task   *module.Task
	target Target
	// answers are those given under Remembering.
	answers memo.Table

	mutex    sync.Mutex
	registry *registry
	// isBulk says that the next connection to the registry is for a large upload.
	isBulk bool
	git    *gitServer
	// registryErr and gitErr spare each further component the wait for a server that is down.
	registryErr, gitErr error
	closers             []func()
}

// NewChecker sends no request. It makes the target's passwords secrets of the task.
func NewChecker(task *module.Task, target Target) *Checker {
	task.Secrets.Add(target.Registry.PushPassword, target.Git.PushPassword, target.Git.PullPassword)
	return &Checker{task: task, target: target}
}

// Remembering returns a context under which the registry gets each question once. Use it only while nothing is pushed.
func (c *Checker) Remembering(ctx context.Context) context.Context {
	return memo.WithDefault(ctx, &c.answers)
}

// Close ends the tunnels and connections. A later call opens new ones.
func (c *Checker) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, closer := range c.closers {
		closer()
	}
	c.closers, c.registry, c.registryErr, c.git, c.gitErr = nil, nil, nil, nil, nil
	c.isBulk = false
}

func (c *Checker) transport() (*http.Transport, error) {
	transport, err := remote.Transport(c.target.Options.CAFile, isTrue(c.target.Options.InsecureSkipTLSVerify))
	if err == nil {
		c.closers = append(c.closers, transport.CloseIdleConnections)
	}
	return transport, err
}

func isTrue(flag *bool) bool {
	return flag != nil && *flag
}
