package desired

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/base/environ"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Request is a task's parameters, with its package opened.
type Request struct {
	Params  *Params
	Package *source.Package
	// Command gets the variables and the values.
	Command                  *zarfcli.Command
	Namespace                string
	Connected                bool
	Prune, RollbackOnFailure bool
	// Settings are the module's own inputs, as plain data.
	Settings any
	Stack    *stackitem.Context
}

// Resolve reads the task's files and the package's metadata. It fails where zarf would before it asks the cluster.
func Resolve(ctx context.Context, task *module.Task, request Request) (_ *Desired, err error) {
	pkg, stack := request.Package, request.Stack
	if err := pkg.CheckSupported(); err != nil {
		return nil, err
	}
	d := &Desired{
		Params: *request.Params, CheckMode: task.CheckMode,
		Connected: request.Connected || pkg.Definition.Metadata.YOLO,
		Prune:     request.Prune, RollbackOnFailure: request.RollbackOnFailure,
		Subject:    receipt.Subject{Package: pkg.Definition.Metadata.Name, Namespace: request.Namespace},
		Definition: acceptingStandIns(pkg.Definition, stack.Pending), Identity: pkg.Identity, Digest: pkg.Digest,
		Supply: stack.Supply, Pending: stack.Pending, Shared: stack.Shared, TasksHaveRun: stack.TasksHaveRun,
		Moves: stack.Moves, MustLock: stack.MustLock, AllOrNothing: stack.AllOrNothing,
	}
	d.assumeBase()
	d.Params.SetVariables.AddTo(request.Command)
	if d.Variables, err = d.Params.SetVariables.Resolve(task, d.Definition); err != nil {
		return nil, err
	}
	d.ChartOverrides, d.ChartOverridesFile, err = d.Params.ChartOverrides.Load(ctx,
		task, pkg.Definition, d.Params.Sensitive())
	if err != nil {
		return nil, err
	}
	if err := d.loadValues(ctx, task, request); err != nil {
		return nil, err
	}
	if err := d.Params.Sensitive().RefuseMasked(task, pkg.Definition,
		d.Params.SetVariables, d.Overrides, d.ChartOverrides); err != nil {
		return nil, err
	}
	if err := d.selectComponents(task.Env, pkg); err != nil {
		return nil, err
	}
	if err := d.resolveOutputs(); err != nil {
		return d, err
	}
	if stack.Summary.Asks, err = d.asks(); err != nil {
		return d, err
	}
	d.InputsHash, err = d.hashInputs(request.Settings)
	return d, err
}

// acceptingStandIns lifts the rules of the variables whose values are not known yet.
func acceptingStandIns(pkg v1alpha1.ZarfPackage, pending []string) v1alpha1.ZarfPackage {
	pkg.Variables = slices.Clone(pkg.Variables)
	for i, variable := range pkg.Variables {
		if slices.Contains(pending, variable.Name) {
			pkg.Variables[i].Pattern, pkg.Variables[i].Type = "", v1alpha1.RawVariableType
		}
	}
	return pkg
}

func (d *Desired) loadValues(ctx context.Context, task *module.Task, request Request) (err error) {
	if d.Overrides, err = d.Params.Load(ctx, task, request.Command); err != nil {
		return err
	}
	if d.Values, err = request.Package.Values(ctx); err != nil {
		return err
	}
	d.Values.DeepMerge(d.Overrides.DeepCopy())
	sensitive := d.Params.Sensitive()
	sensitive.Shared = d.Shared
	if d.HasSecrets, err = sensitive.Mark(task, d.Definition, d.Variables, d.Values, d.ChartOverrides); err != nil {
		return err
	}
	if bundled := d.Params.Bundled; bundled != nil && len(bundled.SecretValues) > 0 {
		// These may match nothing now, and still say where an earlier deploy put a secret.
		d.Params.SensitiveValues = slices.Concat(d.Params.SensitiveValues, bundled.SecretValues)
		d.HasSecrets = true
	}
	if schema := request.Package.ValuesSchema(); schema != "" &&
		!ptr.Deref(d.Params.SkipValuesSchemaValidation, false) {
		if err := d.Values.Validate(ctx, schema, value.ValidateOptions{}); err != nil {
			return fmt.Errorf("the values do not fit the package's schema: "+
				"%w\nCorrect values or set_values, or set skip_values_schema_validation", err)
		}
	}
	text, err := json.Marshal(d.Values)
	d.ValuesJSON = string(text)
	return err
}

func (d *Desired) selectComponents(env environ.Env, pkg *source.Package) error {
	namespace := d.Subject.Namespace
	if namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0 {
		return fmt.Errorf("namespace: %q is not a namespace's name; use lower-case letters, digits and dashes",
			namespace)
	}
	chosen, err := pkg.Select(d.Params.Components)
	if err != nil {
		return err
	}
	selection := pkg.Definition
	selection.Components = chosen
	if selection, err = render.WithNamespace(selection, namespace); err != nil {
		return err
	}
	for _, definition := range selection.Components {
		component := Component{
			ZarfComponent: definition, Releases: render.Names(d.Subject.Package, definition),
			FileBases: fileBases(env, definition),
		}
		d.Components = append(d.Components, component)
		d.Releases = append(d.Releases, component.Releases...)
	}
	for _, definition := range pkg.Definition.Components {
		if !slices.Contains(Names(chosen), definition.Name) {
			d.Releases = append(d.Releases, d.ReleasesOf(definition)...)
		}
	}
	return nil
}

func fileBases(env environ.Env, component v1alpha1.ZarfComponent) string {
	var bases []string
	for _, file := range component.Files {
		for _, path := range append([]string{file.Target}, file.Symlinks...) {
			switch {
			case strings.HasPrefix(path, "~"):
				bases = append(bases, env.Home())
			case !filepath.IsAbs(path) && !strings.HasPrefix(path, zarfTemp):
				bases = append(bases, env.Dir())
			}
		}
	}
	return strings.Join(bases, "\x00")
}
