package observed

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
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
	err = eachComponent(ctx, o.Desired.Named(request.Contents...),
		func(ctx context.Context, component desired.Component) (err error) {
			seen := s.Components[component.Name]
			seen.Content, err = o.content(ctx, component, seen.Reads)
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
	if request.Unused {
		warnings, err := o.unused(ctx)
		if err != nil {
			return err
		}
		s.Unused = &warnings
	}
	if len(request.Preview) > 0 {
		preview, err := o.preview(ctx, s, o.Desired.Named(request.Preview...))
		if err != nil {
			return err
		}
		s.SetPreview(request.Preview, preview)
	}
	return nil
}

func (o *Observer) unused(ctx context.Context) ([]string, error) {
	return inputs.Unused(ctx, o.Package, o.Desired.Params.SetVariables, o.Desired.Overrides, o.Desired.Shared)
}
