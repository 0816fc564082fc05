package converge

import (
	"context"
	"fmt"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Deployment is one task's request.
type Deployment struct {
	Params  *Params
	Package *source.Package
	// Command is the zarf command that deploys, with the module's own parameters on it.
	Command   *zarfcli.Command
	Namespace string
	Connected bool
	// Rules is nil for an ordinary package.
	Rules Rules
}

// Rules are what an init package adds to an ordinary deploy.
type Rules interface {
	// Adjust may change the situation's Next state and its Components, before they are judged. It writes nothing.
	Adjust(ctx context.Context, situation *Situation) error
	// Vet refuses a plan that would do harm, given what it renders. It writes nothing.
	Vet(ctx context.Context, situation *Situation, deploy []string, rendered map[string][]*kube.Release) error
	// Prepare runs under the lock, just before zarf.
	Prepare(ctx context.Context, situation *Situation, command *zarfcli.Command) error
}

// run is a Deployment with all that is known before the cluster is asked.
type run struct {
	Deployment
	task   *module.Task
	result *Result

	subject receipt.Subject
	// selected are the task's components, with the namespace override applied.
	selected []v1alpha1.ZarfComponent
	// needsCluster is about the selected components, and mayNeedCluster about the whole package.
	needsCluster, mayNeedCluster bool

	variables map[string]inputs.Variable
	// overrides are the task's values. values and valuesText are them merged over the package's own.
	overrides, values value.Values
	valuesText        string

	client *kube.Client
}

// Run converges the deployment, or in check mode says what that would take.
func Run(ctx context.Context, task *module.Task, deployment Deployment, result *Result) error {
	r := &run{Deployment: deployment, task: task, result: result}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	return kube.Explain(r.converge(ctx))
}

func (r *run) converge(ctx context.Context) error {
	first, err := r.assess(ctx)
	contended := (err != nil || first.writes()) && r.contended(ctx)
	switch {
	case contended:
	case err != nil:
		return err
	case r.task.CheckMode:
		return r.predict(ctx, first)
	case !first.writes():
		r.report(first)
		return nil
	default:
		if err := r.preflight(ctx, first); err != nil && !r.contended(ctx) {
			return err
		}
	}

	lock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	current := first
	if contended || lock.Waited || !first.ready || !r.stillHolds(lock.Context, first) {
		if current, err = r.assess(lock.Context); err != nil {
			return err
		}
		if err := r.preflight(lock.Context, current); err != nil {
			return err
		}
	}
	return r.apply(lock, current)
}

// assessment is one observation, and all that was concluded from it.
type assessment struct {
	*Situation
	plan     plan
	forecast *forecast
	// ready says that the plan has passed its preflight.
	ready bool
}

// writes says whether a real run has anything to write, if only bookkeeping.
func (a *assessment) writes() bool {
	return !a.plan.empty() || a.needsBookkeeping()
}

func (r *run) assess(ctx context.Context) (*assessment, error) {
	situation, err := r.look(ctx)
	if err != nil {
		return nil, err
	}
	if r.Rules != nil {
		if err := r.Rules.Adjust(ctx, situation); err != nil {
			return nil, err
		}
	}
	if err := r.observe(ctx, situation); err != nil {
		return nil, err
	}
	decided := decide(situation.Components, r.Params.Force)
	if len(decided.deploy) > 0 {
		if err := r.keepStateLoaded(ctx, situation); err != nil {
			return nil, err
		}
		decided = decide(situation.Components, r.Params.Force)
	}
	return &assessment{Situation: situation, plan: decided}, nil
}

// predict is check mode's answer.
func (r *run) predict(ctx context.Context, a *assessment) error {
	if err := r.preflight(ctx, a); err != nil {
		return err
	}
	r.report(a)
	r.task.Changed = !a.plan.empty()
	return r.previewDiff(a)
}

func (r *run) leaseName() string {
	if r.Package.Definition.IsInitConfig() {
		return lease.Init
	}
	return r.subject.Name()
}

func (r *run) contended(ctx context.Context) bool {
	return r.client != nil && lease.Contended(ctx, r.task, r.client.Typed, r.leaseName())
}

func (r *run) lock(ctx context.Context) (*lease.Lock, error) {
	if r.client == nil {
		return r.Params.AcquireFile(ctx, r.task, receipt.OnHost(r.task.Env, r.subject).Path()+".lock")
	}
	return r.Params.Acquire(ctx, r.task, r.client.Typed, r.leaseName())
}

// stillHolds says that no other run came and went between an assessment and the lock.
func (r *run) stillHolds(ctx context.Context, a *assessment) bool {
	now, err := r.look(ctx)
	return err == nil && now.fingerprint == a.fingerprint
}

func inComponent(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("component %s: %w", name, err)
}
