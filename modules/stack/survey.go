package stack

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// surveyed is what a package says of itself.
type surveyed struct {
	name, version, identity string
	// base is the version on which a differential package builds.
	base string
	// namespace is the override that a deploy would use.
	namespace                       string
	isInit, needsInit, needsCluster bool
	variables                       []v1alpha1.InteractiveVariable
	// touchesHost says that it has files or actions, which may bring a later item's package.
	touchesHost bool
	// prerequisites is nil if it has none.
	// prose says that it has some for people only, and invalid that they cannot be read.
	prerequisites *document.Document
	prose         string
	invalid       error
	// selects is kept only for a bundle's package, which may lack some components.
	selects func(components []string) ([]v1alpha1.ZarfComponent, error)
}

func (p surveyed) declares(variable string) bool {
	return slices.ContainsFunc(p.variables, func(declared v1alpha1.InteractiveVariable) bool {
		return declared.Name == variable
	})
}

type surveyParams struct {
	source.Options
	zarfcli.Config

	Package   string `param:"package,path,ref"`
	Namespace string `param:"namespace"`
}

var surveyFields = slices.Concat(commonFields, params.Fields(reflect.TypeFor[surveyParams]()))

// identify opens the item's package with the overrides of its name, which is in the package.
// It returns the faults of the item's keys, and leaves those of its package in unread.
func (s *stack) identify(ctx context.Context, it *item) error {
	if it.byName() {
		it.pkg.name = it.source()
		return s.resolve(it)
	}
	args := s.surveyArguments(it)
	if it.pkg, it.unread = s.survey(ctx, it, args); it.unread != nil &&
		len(s.params.Overrides) > 0 && !source.IsNoPackage(it.unread) {
		// Nothing but the name and the version is believed of a package that is not verified.
		unverified := maps.Clone(args)
		unverified["verify"] = "never"
		delete(unverified, "shasum")
		claimed, _ := s.survey(ctx, it, unverified)
		it.pkg = surveyed{name: claimed.name, version: claimed.version}
	}
	if err := s.resolve(it); err != nil {
		return err
	}
	if again := s.surveyArguments(it); !reflect.DeepEqual(again, args) && !it.byName() {
		found, err := s.survey(ctx, it, again)
		it.unread = err
		if err == nil {
			it.pkg = found
		}
	}
	return nil
}

func (s *stack) surveyArguments(it *item) map[string]any {
	unknownKind := *it
	unknownKind.pkg.isInit = false
	args := s.arguments(&unknownKind, it.own, surveyFields)
	delete(args, "status_file")
	if path := it.source(); it.declaresInit() && !it.absent &&
		args["directory"] == nil && !source.IsRemote(path) && it.Options == nil {
		// As zarf_init does.
		path = s.task.Env.Abs(s.task.Env.Expand(path))
		args["package"], args["directory"] = path, filepath.Dir(path)
		if isFolder(path) {
			args["directory"] = path
		} else if !isFolder(filepath.Dir(path)) {
			delete(args, "directory")
		}
	}
	return args
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (s *stack) survey(ctx context.Context, it *item, args map[string]any) (found surveyed, err error) {
	reader := module.Define(module.Spec{Name: "zarf_stack"},
		func(ctx context.Context, task *module.Task, p *surveyParams, _ *struct{}) error {
			// Hashing a file as it is read spares its deploy a second pass.
			p.Spool = !s.task.CheckMode && !it.absent && !source.IsRemote(p.Package)
			found, err = p.read(ctx, task, it.declaresInit() || isFolder(task.Env.Abs(p.Package)))
			return err
		})
	answer := s.task.Run(ctx, module.Subtask{Module: reader, Args: args, CheckMode: true, Prepare: it.prepare})
	if answer.Failed && err == nil {
		err = errors.New(answer.Msg)
	}
	return found, err
}

func (it *item) prepare(decoded any) {
	if embedding, opens := decoded.(interface{ SourceOptions() *source.Options }); opens && it.Options != nil {
		it.Options(embedding.SourceOptions())
	}
}

func (p *surveyParams) open(ctx context.Context, task *module.Task, asInit bool) (*source.Package, error) {
	open, command := source.Open, zarfcli.New("package", "deploy")
	if asInit {
		open = source.OpenInit
		command = zarfcli.New("init")
	}
	if err := p.Resolve(task, command, p); err != nil {
		return nil, err
	}
	return open(ctx, task, p.Package, p.Options)
}

func (p *surveyParams) read(ctx context.Context, task *module.Task, asInit bool) (surveyed, error) {
	pkg, err := p.open(ctx, task, asInit)
	if err != nil {
		return surveyed{}, err
	}
	definition := pkg.Definition
	found := surveyed{
		name: definition.Metadata.Name, version: definition.Metadata.Version,
		identity: pkg.Identity, isInit: definition.IsInitConfig(),
	}
	found.base = definition.Build.DifferentialPackageVersion
	found.variables = definition.Variables
	found.needsCluster = slices.ContainsFunc(definition.Components, v1alpha1.ZarfComponent.RequiresCluster)
	if !found.isInit {
		found.namespace, found.needsInit = p.Namespace, found.needsCluster && !definition.Metadata.YOLO
	}
	found.touchesHost = !found.isInit &&
		slices.ContainsFunc(definition.Components, func(c v1alpha1.ZarfComponent) bool {
			actions := c.Actions.OnDeploy
			return len(c.Files)+len(actions.Before)+len(actions.After)+len(actions.OnSuccess) > 0
		})
	if p.Bundled != nil {
		found.selects = pkg.Select
	}
	found.prerequisites, found.prose, found.invalid = prerequisite.Of(ctx, pkg)
	return found, nil
}
