// Package render computes what deploying a component would store in Helm and put on the host.
// It runs no action and no hook, and writes only to its temporary folder.
//
// zarf's own renderer is not exported, and its preview invents the cluster's state.
// An end-to-end test holds this one equal to what a real deploy stores.
package render

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/archive"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Inputs are all that a deploy's result depends on.
type Inputs struct {
	// Layout needs only its components' archives and its values.
	Layout *layout.PackageLayout
	// Package is the definition with only the components that deploy, in order. New applies Namespace to it.
	Package v1alpha1.ZarfPackage
	// Variables, Values and ChartOverrides are those that the task sets.
	Variables      map[string]string
	Values         value.Values
	ChartOverrides inputs.ChartOverrides
	Namespace      string
	Connected      bool
	// Outputs holds, by component, the variables that its actions are known to set. The others get markers.
	Outputs map[string]map[string]string

	// Pending names the variables that hold a marker, as an earlier package's action has yet to set them.
	Pending []string
	// EarlierCRDs are those that earlier packages will have applied.
	EarlierCRDs []*unstructured.Unstructured

	// Client is nil where there is no cluster yet.
	Client *kube.Client
	// State is nil where zarf has not been initialised yet.
	State *state.State
	// ProvisionalState says that State holds stand-ins, such as for what an init will generate.
	ProvisionalState bool
	// KeepSalts reuses the registry's stored password hashes if they are still right, where a
	// deploy would salt them anew.
	// It is for judging whether a stored release agrees with the package.
	KeepSalts bool
	// UpgradeCRDs says that the charts' crds folders are applied on an upgrade too.
	UpgradeCRDs bool
	// Capabilities holds, by a release's Key, the answers that its last deploy had. It is for Release.SameAsDeployed.
	Capabilities map[string]kube.Capabilities

	// Env is where the paths of file variables and host files start.
	Env environ.Env
	// TempDir is a private folder, which the caller removes.
	TempDir string
	// Secrets learns of every sensitive value that rendering uses.
	Secrets *redact.Set
	// Sensitive names the inputs that the task calls secret.
	Sensitive inputs.Sensitive
}

// Release is a release as a deploy would store it.
type Release struct {
	kube.Release
	// Incomplete names what the release depends on that only a real deploy can tell.
	// Where that is a value, a marker stands in for it.
	Incomplete []string
	// Unrendered is set if the release cannot be rendered at all without those things. It then has no objects.
	Unrendered bool
	// Failure says why, unless the cause may be a marker.
	Failure *Failure

	// Base is the stored revision that the deploy upgrades, or nil.
	// Unserved lists those of its objects whose API is gone.
	Base     *kube.Release
	Unserved []*unstructured.Unstructured
	// NoValues says that the chart is given none, in which case Helm would reuse those of Base.
	NoValues bool
	// Capabilities is what the chart asks about the cluster.
	Capabilities kube.Capabilities
	// SameAsDeployed says that the answers in Inputs.Capabilities would give the same render.
	SameAsDeployed bool
	// Steady is of a chart that may look things up. Unanswered is the same with nothing found,
	// and is made only where Inputs.Capabilities has no lookups to go by.
	Steady, Unanswered Steady
}

// Renderer renders the components of one deploy. Ask for them in order. It is not safe for concurrent use.
type Renderer struct {
	in           Inputs
	values       value.Values
	capabilities *common.Capabilities
	// down lists the APIs whose servers do not answer.
	down     []string
	unpacked map[string]string
}

// New prepares a deploy's inputs. It fails where zarf would, as on a variable that does not match its pattern.
func New(ctx context.Context, in Inputs) (*Renderer, error) {
	var err error
	if in.Package, err = WithNamespace(in.Package, in.Namespace); err != nil {
		return nil, err
	}
	in.Connected = in.Connected || in.Package.Metadata.YOLO
	switch {
	case in.State != nil:
	case in.Connected:
		in.State = &state.State{}
	default:
		in.ProvisionalState = true
		if in.State, err = state.Default(); err != nil {
			return nil, fmt.Errorf("making up zarf's state for a preview: %w", err)
		}
	}
	if _, err := newVariables(in); err != nil {
		return nil, err
	}
	values, err := value.ParseLocalFile(ctx, filepath.Join(in.Layout.DirPath(), layout.ValuesYAML))
	if err != nil {
		return nil, fmt.Errorf("reading the package's values: %w", err)
	}
	values.DeepMerge(in.Values.DeepCopy())
	return &Renderer{in: in, values: values, unpacked: map[string]string{}}, nil
}

// WithNamespace returns the definition as zarf sees it under a namespace override, which may be empty.
func WithNamespace(pkg v1alpha1.ZarfPackage, namespace string) (v1alpha1.ZarfPackage, error) {
	if namespace == "" {
		return pkg, nil
	}
	definition := api.NewPackageDefinitionFromV1alpha1(pkg)
	if err := definition.OverrideNamespace(namespace); err != nil {
		return pkg, fmt.Errorf("%w: leave out the namespace parameter", err)
	}
	return definition.AsV1alpha1(), nil
}

// Releases renders a component's charts, then its manifests, which is the order in which they deploy.
func (r *Renderer) Releases(ctx context.Context, component string) ([]*Release, error) {
	s, err := r.scopeOf(component)
	if err != nil {
		return nil, err
	}
	var releases []*Release
	for _, source := range sourcesOf(r.in.Package.Metadata.Name, s.component) {
		release, err := r.release(ctx, s, source)
		if err != nil {
			return nil, fmt.Errorf("rendering %s of component %s: %w", source.label, component, err)
		}
		releases = append(releases, release)
	}
	return releases, nil
}

func (r *Renderer) release(ctx context.Context, s *scope, from source) (*Release, error) {
	folder, err := r.unpack(ctx, s.component.Name)
	if err != nil {
		return nil, err
	}
	history, err := r.historyOf(ctx, from.ReleaseName)
	if err != nil {
		return nil, err
	}
	if err := r.loadCapabilities(); err != nil {
		return nil, err
	}
	s.begin(history.base)
	if err := checkName(from.Name); err != nil {
		return nil, err
	}
	if err := history.check(); err != nil && !s.actionsRan {
		return nil, err
	}
	again := r.secondRender(s, from, folder, history)
	var release *Release
	if rendered, failure := r.dryRun(ctx, s, from, folder, history); failure != nil {
		release, err = r.failed(ctx, again, failure)
	} else if err = checkSize(s.helm.result); err == nil {
		rendered.Sensitive = again.sensitiveFields(ctx, rendered)
		release = &Release{Release: *rendered, Incomplete: slices.Compact(slices.Sorted(slices.Values(s.incomplete)))}
	}
	if err != nil {
		return nil, err
	}
	release.Base = history.base
	release.NoValues = s.helm.chart != nil && len(s.helm.values) == 0
	release.Unserved = r.unserved(s)
	if from.isChart {
		r.noteCapabilities(s, release)
		r.noteLookups(s, release)
	}
	return release, nil
}

// unpack extracts a component's archive once, and returns its folder.
func (r *Renderer) unpack(ctx context.Context, component string) (string, error) {
	if folder, done := r.unpacked[component]; done {
		return folder, nil
	}
	parent, err := os.MkdirTemp(r.in.TempDir, "component-")
	if err != nil {
		return "", err
	}
	tarball := filepath.Join(r.in.Layout.DirPath(), layout.ComponentsDir, component+".tar")
	if err := archive.Decompress(ctx, tarball, parent, archive.DecompressOpts{}); err != nil {
		return "", fmt.Errorf("unpacking component %s: %w", component, err)
	}
	r.unpacked[component] = filepath.Join(parent, component)
	return r.unpacked[component], nil
}
