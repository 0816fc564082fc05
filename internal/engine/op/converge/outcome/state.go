package outcome

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// kubeconfigInterval is for an init that makes its cluster, and far less than that takes to start its first pod.
const kubeconfigInterval = 250 * time.Millisecond

// followState learns the state that zarf works with. Call the function that it returns when zarf has ended.
//
// zarf reads its state once, so that is the one from before the run, whatever is stored afterwards. Only where an init
// generates credentials is it the first that zarf stores. If that was missed, the function returns nil.
func followState(ctx context.Context, o *observed.Access, seen *observed.Snapshot) (_ func() *state.State, err error) {
	if o.Client == nil && seen.Unreachable == nil && slices.ContainsFunc(o.Desired.Components, hasRunCommands) {
		zarfstate.LearnCredentials(ctx, o.Task)
	}
	before := seen.State
	if seen.Rules.Next != nil && o.Client != nil {
		// The step before zarf may have stored a part of it.
		if before, err = zarfstate.Load(ctx, o.Client.Zarf, o.Task.Secrets); err != nil {
			return nil, err
		}
	}
	if seen.Rules.Next == nil || sameCredentials(before, seen.Rules.Next) {
		return func() *state.State { return before }, nil
	}
	ctx, stop := context.WithCancel(ctx)
	first := make(chan *state.State, 1)
	go func() { first <- firstChange(ctx, o, before) }()
	return func() *state.State {
		stop()
		return <-first
	}, nil
}

// firstChange outlasts errors, since the run may have yet to make the cluster, or be restarting it.
func firstChange(ctx context.Context, o *observed.Access, before *state.State) (changed *state.State) {
	err := wait.PollUntilContextCancel(ctx, kubeconfigInterval, true, func(context.Context) (bool, error) {
		return o.Connect() == nil, nil
	})
	if err != nil {
		return nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	secrets := o.Client.Secrets(state.ZarfNamespaceName)
	kube.Follow(ctx, secrets, state.ZarfStateSecretName, func(*unstructured.Unstructured) error {
		now, err := zarfstate.Load(ctx, o.Client.Zarf, o.Task.Secrets)
		if err == nil && !sameCredentials(before, now) {
			changed = cmp.Or(changed, now)
			stop()
		}
		return err
	})
	return changed
}

func sameCredentials(a, b *state.State) bool {
	return maps.Equal(stateAsUsed(a, nil), stateAsUsed(b, nil))
}

// stateAsUsed takes from an init's own state the parts that no other run can write while the init holds its lock.
func stateAsUsed(used, afterInit *state.State) map[string]string {
	inputs := placeholders.StateInputs(used)
	for name, value := range placeholders.StateInputs(afterInit) {
		if placeholders.OnlyInitWrites(name) {
			inputs[name] = value
		}
	}
	return inputs
}
