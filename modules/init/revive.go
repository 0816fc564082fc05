package zarfinit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/modules/init/internal/workload"
)

// revival is the flow.Write that gets a pod of the registry running. It changes neither its Deployment nor its volume.
type revival struct {
	*rescue
	release *kube.Release
	// isRedeployed says that zarf deploys the registry afterwards.
	isRedeployed bool
}

func (r revival) Apply(ctx context.Context, client *kube.Client) error {
	r.task.Progress.Step("waiting for the registry")
	checker := drift.Checker{Client: client, Ignore: r.given.IgnoreDrift}
	broken, err := checker.PullSecrets(ctx, r.state, r.release)
	if err != nil {
		return err
	}
	if err := drift.RepairPullSecrets(ctx, client, r.state, broken); err != nil {
		return err
	}
	if err := r.start(ctx, client); err != nil {
		return fmt.Errorf("zarf's registry is still down, and its images are untouched. "+
			"Put the cause right and run the task again: %w", kube.Explain(err))
	}
	return nil
}

func (r revival) start(ctx context.Context, client *kube.Client) error {
	if err := workload.ReplaceBackedOff(ctx, client, registryRelease, false); err != nil {
		return err
	}
	canRescue := r.state.RegistryInfo.RegistryMode != state.RegistryModeProxy
	now, err := workload.Await(ctx, client, registryRelease, r.patience(), func(w workload.Workload) bool {
		return w.IsServing() || (canRescue && w.Unpulled() != nil)
	})
	if err != nil {
		return err
	}
	if now.IsServing() {
		return workload.Settle(ctx, client, registryRelease)
	}
	if err := r.begin(ctx, client, now); err != nil {
		return err
	}
	// The rescue pod serves until the deploy has replaced a pod whose image may be gone for good.
	if r.isRedeployed && !slices.Contains(r.seedImages(), withoutHost(now.Image())) {
		return nil
	}
	if err := workload.ReplaceBackedOff(ctx, client, registryRelease, false); err != nil {
		return err
	}
	if _, err := workload.Await(ctx, client, registryRelease, r.patience(), workload.Workload.IsServing); err != nil {
		return err
	}
	return errors.Join(r.end(ctx, client), workload.Settle(ctx, client, registryRelease))
}

func withoutHost(image string) string {
	_, path, _ := strings.Cut(image, "/")
	return path
}

// restock is the flow.Write that pushes whatever the registry turns out to lack of some components' images.
type restock struct {
	*request
	registry   state.RegistryInfo
	components []v1alpha1.ZarfComponent
}

func (r restock) Apply(ctx context.Context, client *kube.Client) error {
	checker := artifact.NewChecker(r.task, artifact.Target{
		Cluster: client.Zarf, Registry: r.registry, Options: r.given.Options, Attempts: ptr.Deref(r.given.Retries, 0),
	})
	defer checker.Close()
	if err := r.pkg.Check(ctx, source.Use{Components: r.components}); err != nil {
		return err
	}
	for _, component := range r.components {
		tags := artifact.DeployTags(r.pkg, component) | artifact.PlainTag
		images := artifact.Images{Components: []v1alpha1.ZarfComponent{component}, Tags: tags}
		missing, err := checker.Missing(ctx, r.pkg, images)
		if err != nil {
			return err
		}
		if err := checker.Room(ctx, missing.Size()).Err(); err != nil {
			return err
		}
		if err := checker.Push(ctx, r.pkg, images, missing, func() {}); err != nil {
			return err
		}
		lost, err := checker.MissingLayers(ctx, r.pkg, component, artifact.LayerSearch{Tags: tags})
		if err != nil {
			return err
		}
		if err := checker.RepairLayers(ctx, r.pkg, lost); err != nil {
			return err
		}
	}
	return nil
}

// leaveInjector is the flow.Write for a seed that has run over the permanent registry, and was not followed by it.
// The seed names the injector as its image's source, and that is gone once the seed is up.
type leaveInjector struct {
	// before is the permanent registry's image, and address the one at which it serves now.
	before, address string
}

func (l leaveInjector) Apply(ctx context.Context, client *kube.Client) error {
	if err := workload.SetImage(ctx, client, registryRelease, l.imageFor); err != nil {
		return err
	}
	return errors.Join(client.Zarf.StopInjection(ctx), workload.Settle(ctx, client, registryRelease))
}

func (l leaveInjector) imageFor(now string) string {
	if now == l.before || strings.HasPrefix(now, l.address+"/") {
		return now
	}
	return l.address + "/" + withoutHost(l.before)
}

// putBackStep writes one object as its release has it.
func putBackStep(component string, ref kube.Ref, releases ...*kube.Release) flow.Step {
	manifest, release := manifestOf(ref, releases...)
	return flow.Step{
		Kind: flow.Repair, Component: component, Targets: []string{ref.String()},
		Work: putBack{ref, release.FullName().Mark(manifest.DeepCopy())},
	}
}

type putBack struct {
	ref    kube.Ref
	object *unstructured.Unstructured
}

// Apply writes in zarf's name, so that Helm finds its own fields.
func (p putBack) Apply(ctx context.Context, client *kube.Client) error {
	resource, err := client.Resource(p.ref)
	if err == nil {
		options := metav1.ApplyOptions{FieldManager: cluster.FieldManagerName, Force: true}
		_, err = resource.Apply(ctx, p.ref.Name, p.object, options)
	}
	if err != nil {
		return fmt.Errorf("repairing %s: %w", p.ref, err)
	}
	return nil
}
