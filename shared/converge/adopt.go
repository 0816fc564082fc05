package converge

import (
	"context"
	"maps"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// adopt judges a component that has no receipt, as after a deploy with the zarf command line: it is converged if the
// record is of this very package and its releases hold what we would render. It returns the receipts that would say so.
func (o *observer) adopt(ctx context.Context, component *Component) ([]*receipt.Receipt, error) {
	if component.Causes = o.obstacleToAdoption(component); component.Causes != nil {
		return nil, nil
	}
	guesses := component.Guesses
	if guesses == nil {
		guesses = []map[string]string{nil}
	}
	for _, guess := range guesses {
		rendered, err := o.renderForAdoption(ctx, component, guess)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if err != nil {
			component.Causes = because(reasonUnverified, "it has no receipt, and cannot be compared with the package: %v", err)
			continue
		}
		if component.Causes, err = compareWithStored(component, rendered); err != nil {
			return nil, err
		}
		if component.Causes == nil {
			component.adopted = rendered
			return []*receipt.Receipt{{Files: rendered.files, Namespaces: rendered.namespaces()}}, nil
		}
	}
	return nil, nil
}

func (o *observer) obstacleToAdoption(component *Component) []Cause {
	recorded := record.Component(o.Record, component.Name)
	switch {
	case recorded == nil:
		return because(reasonNew, "it is not deployed")
	case !o.sameBuild(o.Record):
		return because(reasonPackage, "the cluster has another build of the package, version %q", o.Record.Data.Metadata.Version)
	case (o.Record.GetPackageConnectivity() == state.PackageConnectivityConnected) != o.connected():
		return because(reasonInput, "connected changed")
	case component.Inert || component.Guesses != nil:
	case len(component.DataInjections) > 0, o.actionsUncertain(component):
		return because(reasonUnverified, "it has no receipt, and what its actions or data injections did cannot be known")
	}
	return judgeRecord(recorded)
}

// sameBuild also accepts another digest with the same content, since zarf's digest of a tarball depends on its version.
func (r *run) sameBuild(deployed *state.DeployedPackage) bool {
	ours, theirs := r.Package.Definition, deployed.Data
	if deployed.Digest == r.Package.Digest {
		return true
	}
	return deployed.CLIVersion != module.ZarfVersion && ours.Metadata.AggregateChecksum == theirs.Metadata.AggregateChecksum &&
		ours.Metadata.Version == theirs.Metadata.Version && ours.Build.Timestamp == theirs.Build.Timestamp
}

// actionsUncertain says that the record cannot vouch for the component's actions. It holds neither their inputs nor
// their host, and calls a component succeeded before its last actions run.
func (o *observer) actionsUncertain(component *Component) bool {
	if len(commands(component.ZarfComponent)) == 0 {
		return false
	}
	return !component.RequiresCluster() || len(o.variables) > 0 || o.valuesText != "{}" || len(component.Actions.OnDeploy.OnSuccess) > 0
}

func (o *observer) renderForAdoption(ctx context.Context, component *Component, guess map[string]string) (*rendering, error) {
	if component.Inert {
		return &rendering{}, nil
	}
	definitions := slices.Clone(o.selected)
	in, err := o.renderInputs(ctx, o.Situation, definitions)
	if err != nil {
		return nil, err
	}
	in.KeepSalts = true
	if guess != nil {
		in.Variables = maps.Clone(guess)
		for name, given := range o.Params.SetVariables {
			if _, guessed := guess[name]; !guessed {
				in.Variables[name] = given
			}
		}
		definitions[slices.Index(componentNames(definitions), component.Name)].Actions = v1alpha1.ZarfComponentActions{}
	}
	renderer, err := render.New(ctx, in)
	if err != nil {
		return nil, err
	}
	return renderComponent(ctx, renderer, component.Name)
}

func compareWithStored(component *Component, rendered *rendering) ([]Cause, error) {
	expected := map[string]string{}
	for i, release := range rendered.releases {
		stored := component.releases[i]
		if len(release.Incomplete) > 0 {
			return because(reasonUnverified, "it has no receipt, and Helm release %s depends on %s", stored.key(), release.Incomplete[0]), nil
		}
		hash, err := kube.Hash(release.Objects)
		if err != nil {
			return nil, err
		}
		same, err := sameHooks(&release.Release, stored.latest)
		if err != nil {
			return nil, err
		}
		if same {
			expected[stored.key()] = hash
		}
	}
	return judgeReleases(component.releases, expected), nil
}

func sameHooks(rendered, stored *kube.Release) (bool, error) {
	if stored == nil {
		return false, nil
	}
	ours, err := kube.Hash(rendered.Hooks)
	if err != nil {
		return false, err
	}
	theirs, err := kube.Hash(stored.Hooks)
	return ours == theirs, err
}
