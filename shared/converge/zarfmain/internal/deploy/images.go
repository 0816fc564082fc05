package deploy

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/api"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/logger"
	"github.com/zarf-dev/zarf/src/pkg/packager/layout"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/internal/imagesaside"
)

const restoreTime = 30 * time.Second

// hiddenImages keeps the images from zarf's loop over the components, and from nothing else.
type hiddenImages struct {
	pkg       *layout.PackageLayout
	whole     api.PackageDefinition
	namespace string
	// started counts the components that zarf has begun.
	started int
	cluster *cluster.Cluster
}

func hideImages(pkg *layout.PackageLayout, await map[string]string, namespace string) *hiddenImages {
	h := &hiddenImages{pkg: pkg, whole: pkg.PackageDefinition, namespace: namespace}
	definition := pkg.AsV1alpha1()
	for i, component := range definition.Components {
		definition.Components[i] = imagesaside.Hide(component, await[component.Name])
	}
	pkg.PackageDefinition = api.NewPackageDefinitionFromV1alpha1(definition)
	return h
}

// watch returns a context whose logger acts on zarf's steps. zarf logs each before it takes it, and has no other hook.
func (h *hiddenImages) watch(ctx context.Context) context.Context {
	return logger.WithContext(ctx, slog.New(hook{Handler: logger.From(ctx).Handler(), on: func(message string) {
		switch message {
		case "deploying component":
			// The loop has its own copy by now. Templates read this one.
			h.pkg.PackageDefinition = h.whole
			h.started++
			h.restore(ctx)
		case "running command", "running wait action": // zarf records a component again before its onSuccess actions.
			h.restore(ctx)
		}
	}}))
}

// restore puts the images back in the record that zarf has just written, so that a kill leaves them there for its prune.
// A failure costs only that: the module restores the record whenever it reads it.
func (h *hiddenImages) restore(ctx context.Context) {
	definition := h.whole.AsV1alpha1()
	if !slices.ContainsFunc(definition.Components[:h.started], v1alpha1.ZarfComponent.RequiresCluster) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTime)
	defer cancel()
	if h.cluster == nil {
		clientset, _, err := cluster.ClientAndConfig()
		if err != nil {
			return
		}
		h.cluster = &cluster.Cluster{Clientset: clientset}
	}
	deployed, err := h.cluster.GetDeployedPackage(ctx, definition.Metadata.Name, state.WithPackageNamespaceOverride(h.namespace))
	if err == nil && imagesaside.Restore(&deployed.Data) {
		_ = h.cluster.UpdateDeployedPackage(ctx, *deployed)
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
