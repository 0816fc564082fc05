package extension

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
)

// ReasonHealth is that of a repair of zarf's own registry or agent.
const ReasonHealth = "health"

// Mender plans the repairs that no deploy would make. It is pure.
type Mender interface {
	// Mend sees the planned components, which may be none, and the releases that each renders.
	Mend(deploy []string, rendered map[string][]*kube.Release) Mends
}

// Mends are steps, by their place in the run. One with a reason makes the task changed.
type Mends struct {
	// First come before any other step, and their clean-ups after every other.
	First flow.Sequence
	// BeforeZarf come once zarf's state and the pull Secrets are written, whether or not anything deploys.
	BeforeZarf flow.Sequence
	// AfterZarf come before the deploy is recorded.
	AfterZarf flow.Sequence
}

// RegistryState is what an init knows of zarf's own, permanent registry. The zero value says nothing.
type RegistryState int

const (
	// RegistryIsUp says that it serves, and stays where it is.
	RegistryIsUp RegistryState = iota + 1
	// RegistryIsDown says that it cannot be asked now, and that the Mender sees to it and to its images.
	RegistryIsDown
)
