// Package stacked holds what a stack and the tasks of its packages tell each other.
package stacked

import "context"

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

	Summary Summary
}

// Summary is what a package's task found. Nothing in it is masked.
type Summary struct {
	// Planned says that the task made a plan which nothing refuses. Fingerprint and Scope describe that plan.
	Planned     bool
	Fingerprint Fingerprint
	Scope       Scope
	// Bookkeeping says that a real run has something of its own to store, even if it is ok.
	Bookkeeping bool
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
	// Unhealthy has a sentence for each object that is not ready, under CheckHealth.
	Unhealthy []string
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
