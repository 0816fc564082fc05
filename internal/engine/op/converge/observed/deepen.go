package observed

import (
	"context"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

// Deepen adds what a plan has asked for to a snapshot.
func (o *Observer) Deepen(ctx context.Context, s *Snapshot, request Request) error {
	defer s.excuseMended()
	err := eachComponent(ctx, o.Desired.Named(request.Reads...),
		func(ctx context.Context, component desired.Component) (err error) {
			s.Components[component.Name].Reads, err = o.scan(ctx, component)
			return err
		})
	if err != nil {
		return err
	}
	err = eachComponent(ctx, o.Desired.Named(request.Candidates...),
		func(ctx context.Context, component desired.Component) (err error) {
			s.Components[component.Name].Candidates, err = o.renderCandidates(ctx, s, component)
			return err
		})
	if err != nil {
		return err
	}
	if err := o.inspectLive(ctx, s, request.Live); err != nil {
		return err
	}
	if len(request.Pruning) > 0 {
		if s.Pruning, err = o.observePruning(ctx, s, request.Pruning); err != nil {
			return err
		}
	}
	if len(request.Namespaces) > 0 {
		if s.Relabelling, err = o.Checker().Relabel(ctx, o.Desired.Subject.Package, request.Namespaces); err != nil {
			return err
		}
	}
	if len(request.Preview) > 0 {
		s.Preview, err = o.preview(ctx, s, o.Desired.Named(request.Preview...))
	}
	return err
}

func (o *Observer) scan(ctx context.Context, component desired.Component) (*placeholders.Set, error) {
	layout, err := o.Package.Layout(ctx)
	if err != nil {
		return nil, err
	}
	return placeholders.Component(layout.DirPath(), component.ZarfComponent,
		fmt.Sprint(o.Desired.Values), fmt.Sprint(o.Desired.Variables),
		fmt.Sprint(o.Desired.ChartOverrides[component.Name]))
}
