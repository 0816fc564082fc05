package outcome

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/health"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
)

// checksTurn starts the name of the turn in which a component's health checks are run. No component's name does.
const checksTurn = "checks of "

// checks runs, in zarf's place, the health checks of the components that name a Job or a Pod in theirs.
type checks struct {
	access observed.Access
	// goals is by component.
	goals map[string][]health.Goal
	terse bool

	mutex  sync.Mutex
	waiter *health.Waiter
}

func newChecks(o *observed.Access, p *plan.Plan) *checks {
	deploying := o.Desired.Named(p.Deploy...)
	c := &checks{
		access: *o, goals: map[string][]health.Goal{}, terse: slices.ContainsFunc(deploying, o.Desired.SetsSecrets),
	}
	for _, component := range deploying {
		if goals := health.Checks(component.ZarfComponent); slices.ContainsFunc(goals, health.Goal.MayEnd) {
			c.goals[component.Name] = goals
		}
	}
	return c
}

// follow starts to remember the Jobs, unless it has. It fails while the run has yet to make its cluster.
func (c *checks) follow(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.waiter != nil || len(c.goals) == 0 {
		return nil
	}
	if err := c.access.Connect(); err != nil {
		return err
	}
	var all []health.Goal
	for _, goals := range c.goals {
		all = append(all, goals...)
	}
	c.waiter = health.NewWaiter(ctx, c.access.Client, all)
	c.waiter.Terse = c.terse
	return nil
}

func (c *checks) run(ctx context.Context, component string) error {
	if err := c.follow(ctx); err != nil {
		return err
	}
	c.access.Task.Progress.Step("running health checks")
	if err := c.waiter.Await(ctx, c.access.Desired.Params.Timeout, c.goals[component]); err != nil {
		return fmt.Errorf("the health checks of component %s failed: %w", component, err)
	}
	return nil
}

// stop is for when zarf has ended.
func (c *checks) stop() {
	if c.waiter != nil {
		c.waiter.Stop()
	}
}
