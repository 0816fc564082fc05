// Package stackitem holds what a stack and the tasks of its packages tell each other.
package stackitem

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

// Context is one package's part in a stack. The stack fills in all but Summary, which the package's task fills in.
type Context struct {
	// IsStacked is false for a task on its own.
	IsStacked bool
	// Supply is what earlier packages have yet to do. It is empty in a real run, where they have done it.
	Supply Supply
	// Pending names the variables that hold a stand-in, and Shared those that the package need not know.
	Pending, Shared []string
	// AsDeployed asks only for the outputs that the package has now.
	AsDeployed bool
	// TasksHaveRun says that a preview is part of a real run, so that only Supply is yet to come.
	TasksHaveRun bool
	// Bound, if set, is all that the task may do.
	Bound       *Scope
	CheckHealth bool
	Moves       Moves
	// MustLock has even a task that is ok take its package's lock, and so wait for a removal that is under way.
	MustLock bool
	// AllOrNothing says that the stack may yet take the run back. What cannot be taken back, such as a prune, waits.
	AllOrNothing bool
	// ConfirmPrune is set for the removal of a dropped package. It is called under the lock, and may refuse it.
	ConfirmPrune func(context.Context) error

	Summary Summary
}

// Summary is what a package's task found. Nothing in it is masked.
type Summary struct {
	// Planned says that the task made a plan which nothing refuses. Fingerprint and Scope describe that plan.
	Planned     bool
	Fingerprint Fingerprint
	Scope       Scope
	// Asks has a hash of the build and the inputs of each component, which is known for a refused plan too.
	Asks map[string]string
	// Bookkeeping says that a real run has something of its own to store, even if it is ok.
	Bookkeeping bool
	// Fault says how sure it is that a real run would fail as this preview has.
	// Contended says that another run held the lock.
	Fault     Fault
	Contended bool
	Steps     flow.Sequence
	// Kept is the data that the task leaves behind.
	Kept ownership.Kept
	// Offer is known for a refused plan too.
	Offer Offer
	// Foreseen says that the plan is refused, and that Supply is known all the same.
	Foreseen bool
	// Supply is what the plan would give later packages.
	Supply  Supply
	Outputs map[string]Output
	// Deployed says that the package is there, in DeployedVersion.
	Deployed        bool
	DeployedVersion string
	// IsInit says that a removal's package is an init, which its name does not tell.
	IsInit bool
	// Reversal is set, under AllOrNothing, if the run has left something that can be taken back.
	// Undone is set if it has failed, and has tried to take itself back.
	Reversal Reversal
	Undone   *Undone
	// OwesPrune says that, under AllOrNothing, the run has left something for a later one to prune.
	OwesPrune bool
	// Unhealthy has a sentence for each object that is not ready, under CheckHealth.
	Unhealthy []string
}

// Fault is a refusal, by what could yet lift it.
type Fault int

// Its values, the surest last.
const (
	// NoVerdict is also an error that kept the plan from being made.
	NoVerdict Fault = iota
	// ForNow may be lifted by whatever an earlier package changes.
	ForNow
	// UnlessActedOn may be lifted by an earlier package's actions or files.
	UnlessActedOn
	ForGood
)

// Moves are the objects that pass between a stack's packages. Each map gives the release that takes them.
type Moves struct {
	Gives, Takes map[kube.Ref]string
}

// Offer is what a package's plan could give to the others, and take from them.
type Offer struct {
	// Drops and Wants map live objects to the package's releases.
	Drops, Wants map[kube.Ref]string
	// Unfit are those of Moves.Takes that cannot be adopted as they are.
	Unfit []kube.Ref
}

// Output is a variable that one package gives to later ones.
type Output struct {
	// Value is never masked. It is a stand-in while the output is unknown.
	Value     string
	Sensitive bool
	// Unknown says that an action has yet to set it.
	Unknown bool
}

type key struct{}

// With makes the task that runs under the returned context a part of a stack.
func With(ctx context.Context, stack *Context) context.Context {
	stack.IsStacked = true
	return context.WithValue(ctx, key{}, stack)
}

// From returns the task's part in a stack. A task on its own gets an empty one, which nobody reads.
func From(ctx context.Context) *Context {
	if stack, isStacked := ctx.Value(key{}).(*Context); isStacked {
		return stack
	}
	return &Context{}
}
