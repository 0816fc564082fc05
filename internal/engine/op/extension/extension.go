// Package extension is how a kind of package, such as init, adds to an ordinary deploy: with data, and a pure review.
package extension

import (
	"context"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// Observer reads whatever else its kind of package depends on. It writes nothing, and changes nothing that it is given.
type Observer interface {
	Observe(ctx context.Context, cluster Cluster, selected []v1alpha1.ZarfComponent) (Rules, error)
}

// Cluster is what has been read so far. Each field is nil if there is no such thing yet.
type Cluster struct {
	Client *kube.Client
	State  *state.State
	// Record is zarf's record of the package, with every phase in it.
	Record *state.DeployedPackage
}

// Rules are what the plan must respect. The zero value is an ordinary deploy.
type Rules struct {
	// Next is zarf's state as the run would leave it, or nil if that stays as it is.
	Next *state.State
	// Provisional says that Next holds stand-ins for what zarf will generate.
	Provisional bool
	// Components holds constraints by the component's name.
	Components map[string]Constraint
	Warnings   []string
	Refusal    error
	Reviewer   Reviewer

	// Mender may be nil. Mended are the objects that its steps see to.
	Mender   Mender
	Mended   []drift.Mended
	Registry RegistryState
}

// Constraint says how one component differs from an ordinary one.
type Constraint struct {
	// OnlyWhenNeeded keeps it from running, even by force, unless another needs it or zarf requires it.
	OnlyWhenNeeded bool
	// SkippedByZarf is for a component that zarf records and does not deploy.
	SkippedByZarf bool
	// PushesNoImages is set where zarf hands the images over by other means.
	PushesNoImages bool
	// Needs names the components that must run whenever this one does.
	Needs []string
	// ActionOutputs lists each set of variables that its actions can set.
	// With them it can be adopted despite its actions.
	ActionOutputs []map[string]string
	// DeployedWith is the state with which a deploy by hand rendered it, if that differs harmlessly from Next.
	DeployedWith *state.State
	// NextOutputs are the variables that its actions would set now, as far as that is known. The preview uses them.
	NextOutputs map[string]string
	// RenderHint is the likely cause if it cannot be rendered.
	RenderHint error
	// Causes are further reasons to deploy it.
	Causes []Cause
}

// Cause is one reason to deploy a component.
type Cause struct {
	Reason, Detail string
}

// Reviewer sees the planned components and the releases that each renders. It is pure.
type Reviewer interface {
	// Review refuses a deploy that would do harm. Otherwise it returns what must be done before zarf runs, or nil.
	Review(deploy []string, rendered map[string][]*kube.Release) (Step, error)
}

// Step is a part of the plan. It runs under the lock, just before zarf. The client is nil if there is no cluster yet.
type Step interface {
	// Targets name what it writes.
	Targets() []string
	Run(ctx context.Context, client *kube.Client, command *zarfcli.Command) error
}
