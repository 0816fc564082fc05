package observed

import (
	"context"
	"errors"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Artifacts returns a checker of zarf's servers, which the caller closes, or nil where the deploy pushes nothing.
func (o *Access) Artifacts(s *Snapshot) *artifact.Checker {
	if s.State == nil || o.Desired.Connected {
		return nil
	}
	return artifact.NewChecker(o.Task, artifact.Target{
		Cluster: o.Client.Zarf, Registry: s.State.RegistryInfo,
		Git: s.State.GitServer, Options: o.Desired.Params.Options,
		Attempts: ptr.Deref(o.Desired.Params.Retries, 0), ReadsVolume: !o.Desired.Params.VerifyLayers,
	})
}

func (o *Observer) inspectArtifacts(
	ctx context.Context, checker *artifact.Checker, s *Snapshot, component desired.Component, live *Live,
) (err error) {
	var images, plain []artifact.Finding
	tags := artifact.DeployTags(o.Package, component.ZarfComponent)
	if s.asksRegistry(component.Name) {
		images, err = checker.Images(ctx, o.Package, component.ZarfComponent, tags)
		if err == nil && tags != artifact.PlainTag {
			// One component may hold the image, and another the workload.
			var releases []*kube.Release
			for _, other := range o.Desired.Components {
				releases = append(releases, s.Stored(other.Name)...)
			}
			plain, err = checker.PlainTagsInUse(ctx, o.Package, component.ZarfComponent, releases...)
		}
	}
	if err == nil && !o.Desired.Params.VerifyLayers {
		err = o.findLostLayers(ctx, checker, s, component)
	}
	if err == nil {
		live.Unpackaged, err = checker.BaseImages(ctx, o.Package, s.Stored(component.Name)...)
	}
	if err == nil {
		live.Artifacts, err = checker.Repos(ctx, o.Package, component.ZarfComponent)
	}
	live.Artifacts = slices.Concat(images, plain, live.Artifacts)
	if errors.Is(err, artifact.ErrUnreachable) {
		live.Unreachable, err = err, nil
	}
	return err
}

// findLostLayers is for every component, converged or not, since a deploy would not bring a lost layer back.
func (o *Observer) findLostLayers(
	ctx context.Context, checker *artifact.Checker, s *Snapshot, component desired.Component,
) (err error) {
	if !s.asksRegistry(component.Name) || s.Rules.Components[component.Name].SkippedByZarf {
		return nil
	}
	search := artifact.LayerSearch{
		Tags: artifact.DeployTags(o.Package, component.ZarfComponent), EveryRepository: o.Desired.Params.VerifyLayers,
	}
	seen := s.Components[component.Name]
	seen.LostLayers, err = checker.MissingLayers(ctx, o.Package, component.ZarfComponent, search)
	return err
}

// findLostLayersToDeploy covers the components that deploy, and have had no look at what is live.
// Whatever keeps the registry from answering is for their push to report, or for an init or an action to cure.
func (o *Observer) findLostLayersToDeploy(
	ctx context.Context, checker *artifact.Checker, s *Snapshot, deploying []desired.Component,
) {
	if o.Desired.Params.VerifyLayers {
		return
	}
	_ = askEach(ctx, deploying, func(ctx context.Context, component desired.Component) error {
		// Waiting for a registry that this init has yet to deploy would only cost time.
		isFirstInit := o.Desired.IsInit() && record.Component(s.Record, component.Name) == nil
		if s.Components[component.Name].Live == nil && !isFirstInit {
			// An error would end the other components' searches.
			_ = o.findLostLayers(ctx, checker, s, component)
		}
		return nil
	})
}

// verifyLayers takes the place of the usual search, and fails if the registry does not answer.
func (o *Observer) verifyLayers(ctx context.Context, s *Snapshot) error {
	checker := o.Artifacts(s)
	if checker == nil || !s.State.RegistryInfo.IsConfigured() {
		return nil
	}
	defer checker.Close()
	err := eachComponent(checker.Remembering(ctx), o.Desired.Components,
		func(ctx context.Context, component desired.Component) error {
			return o.findLostLayers(ctx, checker, s, component)
		})
	// An init deploys the registry itself, and so may be the cure.
	if errors.Is(err, artifact.ErrUnreachable) && o.Desired.IsInit() {
		return nil
	}
	return err
}

// findBaseImages looks for what a differential package's rendered workloads need of its base.
func (o *Observer) findBaseImages(ctx context.Context, s *Snapshot, p *Preview) (err error) {
	if !o.Desired.Definition.Build.Differential {
		return nil
	}
	checker := o.Artifacts(s)
	if checker == nil || !s.State.RegistryInfo.IsConfigured() {
		return nil
	}
	defer checker.Close()
	for name, prediction := range p.Components {
		if prediction.Unpackaged, err = checker.BaseImages(ctx, o.Package, prediction.Rendered()...); err != nil {
			return inComponent(name, err)
		}
	}
	return nil
}
