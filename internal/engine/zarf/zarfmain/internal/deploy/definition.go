package deploy

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/logger"
	"github.com/zarf-dev/zarf/src/pkg/packager"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/definitionedit"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/deployoptions"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

const restoreTime = 30 * time.Second

// standIn gives an altered definition to zarf's loop over the components, and to nothing else.
type standIn struct {
	pkg       *layout.PackageLayout
	whole     api.PackageDefinition
	looped    []v1alpha1.ZarfComponent
	namespace string
	// started counts the components that zarf has begun.
	started int
	cluster *cluster.Cluster
}

// useStandIn returns nil if the definition can stay as it is.
func useStandIn(pkg *layout.PackageLayout, request *deployoptions.Request, options packager.DeployOptions) *standIn {
	definition := pkg.AsV1alpha1()
	hidesImages := request.HasNoPush && !options.Connected && !definition.Metadata.YOLO && definition.HasImages()
	if !hidesImages && request.LoadsState == "" && len(options.ValuesOverridesMap)+len(request.Checks) == 0 {
		return nil
	}
	for i, component := range definition.Components {
		if hidesImages {
			component = definitionedit.HideImages(component, request.Await[component.Name])
		}
		if component.Name == request.LoadsState {
			component = definitionedit.NeedCluster(component)
		}
		component = definitionedit.HideChecks(component, request.Checks[component.Name])
		definition.Components[i] = definitionedit.CopyValues(component,
			slices.Collect(maps.Keys(options.ValuesOverridesMap[component.Name])))
	}
	s := &standIn{
		pkg: pkg, whole: pkg.PackageDefinition, looped: definition.Components, namespace: options.NamespaceOverride,
	}
	pkg.PackageDefinition = api.NewPackageDefinitionFromV1alpha1(definition)
	return s
}

// watch returns a context whose logger acts on zarf's steps. zarf logs each before it takes it, and has no other hook.
func (s *standIn) watch(ctx context.Context) context.Context {
	return logger.WithContext(ctx, slog.New(hook{Handler: logger.From(ctx).Handler(), on: func(message string) {
		switch message {
		case zarfcli.ComponentStep:
			// The loop has its own copy by now. Templates read this one.
			s.pkg.PackageDefinition = s.whole
			s.started++
			s.restore(ctx)
		case zarfcli.ActionStep, zarfcli.WaitActionStep:
			// zarf records a component again before its onSuccess actions.
			if s.started > 0 && len(s.looped[s.started-1].Actions.OnDeploy.OnSuccess) > 0 {
				s.restore(ctx)
			}
		}
	}}))
}

// restore puts the real definition in the record that zarf has just written, so that a kill
// leaves the images there for its prune.
// A failure costs only that: the module restores the record whenever it reads it.
func (s *standIn) restore(ctx context.Context) {
	definition := s.whole.AsV1alpha1()
	if !slices.ContainsFunc(s.looped[:s.started], v1alpha1.ZarfComponent.RequiresCluster) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTime)
	defer cancel()
	if s.cluster == nil {
		clientset, _, err := cluster.ClientAndConfig()
		if err != nil {
			return
		}
		s.cluster = &cluster.Cluster{Clientset: clientset}
	}
	deployed, err := s.cluster.GetDeployedPackage(ctx,
		definition.Metadata.Name, state.WithPackageNamespaceOverride(s.namespace))
	if err == nil && definitionedit.Restore(&deployed.Data) {
		_ = s.cluster.UpdateDeployedPackage(ctx, *deployed)
	}
}

type hook struct {
	slog.Handler
	on func(message string)
}

func (h hook) Handle(ctx context.Context, record slog.Record) error {
	h.on(record.Message)
	return h.Handler.Handle(ctx, record)
}
