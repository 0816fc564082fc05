package stack

import (
	"context"
	"reflect"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// check finds what the bundle, the config and the task cannot do together, before any package is deployed.
func (b *bundled) check(ctx context.Context, standIns map[string]map[string]stackitem.Output) error {
	if b.absent || b.pkg.selects == nil {
		return nil
	}
	var asked struct {
		Components zarfcli.Components `param:"components"`
	}
	if err := params.Read(b.stack.arguments(b.item, b.own, params.Fields(reflect.TypeOf(asked))), &asked); err != nil {
		return err
	}
	selected, err := b.pkg.selects(asked.Components)
	if err != nil {
		return err
	}
	for _, component := range selected {
		b.selected = append(b.selected, component.Name)
	}
	if slices.ContainsFunc(b.phases, func(phase *bundled) bool { return len(b.sharedWith(phase)) > 0 }) {
		if err := b.withholdUnread(ctx); err != nil {
			return err
		}
	}
	late, err := b.late(standIns, nil)
	if err != nil {
		return err
	}
	return b.installer().
		Check(b.stack.arguments(b.item, merge(late.Args, b.own), b.installer().Parameters()), b.stack.task.Secrets)
}

func (b *bundled) sharedWith(phase *bundled) []string {
	return slices.DeleteFunc(slices.Clone(b.selected), func(name string) bool {
		return !slices.Contains(phase.selected, name)
	})
}

// withholdUnread keeps from a later phase the new exports that its package never reads. Otherwise a component that
// both phases deploy would have other inputs in each, and never be converged.
func (b *bundled) withholdUnread(ctx context.Context) error {
	between := b.entry.ExportedBetween()
	if len(between) == 0 {
		return nil
	}
	// The survey has verified it.
	pkg, err := source.Open(ctx, b.stack.task, b.source.Bundle.Ref, source.Options{Bundled: b.source, Verify: "never"})
	if err != nil {
		return err
	}
	for _, name := range between {
		unused, err := inputs.Unused(ctx, pkg, inputs.Variables{name: ""}, nil, nil)
		if err != nil {
			return err
		}
		if len(unused) > 0 && !b.entry.OverridesRead(name) {
			b.withheld = append(b.withheld, name)
		}
	}
	return nil
}
