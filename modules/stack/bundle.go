package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/bundle"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/membership"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// bundled is an item that is an entry of a UDS bundle.
type bundled struct {
	*item
	stack  *stack
	entry  *bundle.Entry
	source *source.Bundled
	config *bundle.Config
	// phases are the earlier entries that share its record.
	phases []*bundled
	// selected names its components, and withheld is as in bundle.Inputs. Its check fills in both.
	selected, withheld []string
}

func (s *stack) bundleItems(ctx context.Context) (items []*item, _ error) {
	config, err := s.readUDSConfig()
	if err != nil {
		return nil, fmt.Errorf("uds_config: %w", err)
	}
	settings := s.unlessGiven(&item{}, config.Settings)
	if config.SkipsSignatures && !s.saysHowToVerify() {
		settings["verify"] = "never"
	}
	if s.params.Only == nil {
		s.params.Only = config.Packages
	}
	opened, err := s.openBundle(ctx, settings)
	if err != nil {
		return nil, err
	}
	definition, err := bundle.Parse(opened.Definition)
	if err != nil {
		return nil, fmt.Errorf("cannot use the bundle %s, for what its uds-bundle.yaml says: %w\nHave it built again",
			opened.Ref, err)
	}
	for _, warning := range slices.Concat(config.Warnings, config.Unmatched(definition)) {
		s.task.Warn("uds_config: %s", warning)
	}
	s.bundle = membership.Bundle(definition.Metadata)
	var all []*bundled
	for _, entry := range definition.Packages {
		b := &bundled{stack: s, entry: entry, source: entry.Source(opened), config: config}
		b.phases = slices.DeleteFunc(slices.Clone(all), func(other *bundled) bool {
			return !entry.SameDeployment(other.entry)
		})
		b.item = &item{
			Args:    merge(merge(settings, entry.Fixed()), map[string]any{"path": opened.Ref, "name": entry.Name}),
			Options: func(options *source.Options) { options.Bundled = b.source },
			Late:    b.late,
			Check:   func() error { return b.check(ctx, definition.StandIns()) },
			exports: entry.Exported(),
		}
		for _, imported := range entry.Imports {
			b.lateImports = append(b.lateImports, imported.Package)
		}
		all = append(all, b)
		items = append(items, b.item)
	}
	return items, nil
}

// readUDSConfig also warns of what uds-cli would have obeyed unasked.
func (s *stack) readUDSConfig() (*bundle.Config, error) {
	for _, name := range s.task.Env.Names("UDS_") {
		s.task.Warn("%s is set and has no effect; use set_variables, uds_config or the task's other parameters", name)
	}
	path := s.params.UDSConfig
	if path == "" {
		nearby := s.task.Env.Abs("uds-config.yaml")
		if _, err := os.Stat(nearby); err == nil {
			s.task.Warn("%s has no effect unless uds_config names it", nearby)
		}
		return &bundle.Config{}, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return bundle.ParseConfig(text, filepath.Dir(path))
}

// saysHowToVerify reports whether the task or any override has a word on signatures, which no file may overrule.
func (s *stack) saysHowToVerify() bool {
	layers := []map[string]any{s.arguments(&item{}, nil, deployModule.Parameters())}
	for _, override := range s.params.Overrides {
		layers = append(layers, flatten(override))
	}
	return slices.ContainsFunc(layers, func(args map[string]any) bool {
		return slices.ContainsFunc(verifyParameters, func(name string) bool { return isSet(args[name]) })
	})
}

var verifyParameters = []string{
	"verify", "skip_signature_validation", "public_key", "certificate_identity", "certificate_identity_regexp",
}

// unlessGiven drops the arguments that the task has for an item, which win over what a file says.
func (s *stack) unlessGiven(it *item, args map[string]any) map[string]any {
	given := s.arguments(it, nil, it.installer().Parameters())
	args = merge(nil, args)
	maps.DeleteFunc(args, func(name string, _ any) bool {
		return given[name] != nil && !slices.Contains(mergedInputs, name)
	})
	return args
}

// mergedInputs are the parameters in which the task's entries join the bundle's.
var mergedInputs = []string{"set_variables", "sensitive_variables", "sensitive_values", "chart_overrides"}

type bundleParams struct {
	source.Options
	zarfcli.Config

	Retries *int `param:"retries"`
}

func (s *stack) openBundle(ctx context.Context, settings map[string]any) (*source.Bundle, error) {
	var p bundleParams
	if err := params.Read(s.arguments(&item{}, settings, params.Fields(reflect.TypeFor[bundleParams]())),
		&p); err != nil {
		return nil, err
	}
	params.ExpandPaths(s.task.Env, &p)
	params.AnchorPaths(s.task.Env, &p)
	p.Shasum = s.params.Shasum
	if err := errors.Join(params.Validate(&p), p.Resolve(s.task, zarfcli.New("package", "deploy"), &p)); err != nil {
		return nil, err
	}
	p.Spool, p.RequestRetries = !s.task.CheckMode && s.params.State != absent, p.Retries
	return source.OpenBundle(ctx, s.task, s.params.Bundle, p.Options)
}

func (b *bundled) late(earlier map[string]map[string]stackitem.Output, imported map[string]any) (Late, error) {
	task := b.stack.task
	// What is no mapping has been refused with the item's other parameters.
	forAll, _ := params.Dict(b.stack.arguments(b.item, nil, b.installer().Parameters())["set_variables"])
	forEntry, _ := params.Dict(mergeVariables(b.own["set_variables"], imported))
	p, err := b.entry.Params(bundle.Inputs{
		Config: b.config, ForAll: forAll, ForEntry: forEntry, Earlier: earlier,
		Withheld: b.withheld, Selected: b.selected, IsInit: b.isInit(), Folder: b.source.Bundle.Folder,
		ReadFile: func(path string) ([]byte, error) { return textfile.ReadRaw(task.Env.Abs(path)) },
	})
	return Late{Args: b.stack.unlessGiven(b.item, p.Args), Shared: p.Shared, Pending: p.Pending}, err
}
