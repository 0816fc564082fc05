package converge

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/environ"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// prepare resolves what depends only on the task and the package, and fails where zarf would before deploying.
func (r *run) prepare(ctx context.Context) (err error) {
	definition := r.Package.Definition
	r.subject = receipt.Subject{Package: definition.Metadata.Name, Namespace: r.Namespace}
	r.result.Package = PackageResult{Name: definition.Metadata.Name, Version: definition.Metadata.Version, Identity: r.Package.Identity}
	r.Params.SetVariables.AddTo(r.Command)
	if r.variables, err = r.Params.SetVariables.Resolve(r.task, definition); err != nil {
		return err
	}
	if err := r.loadValues(ctx); err != nil {
		return err
	}
	r.result.Command = r.Command.String()
	if err := checkZarfVersion(definition); err != nil {
		return err
	}
	if err := r.selectComponents(); err != nil {
		return err
	}
	return r.checkVariableFiles()
}

func (r *run) selectComponents() error {
	if r.Namespace != "" && len(validation.IsDNS1123Label(r.Namespace)) > 0 {
		return fmt.Errorf("namespace: %q is not a namespace's name; use lower-case letters, digits and dashes", r.Namespace)
	}
	chosen, err := r.Package.Select(r.Params.Components)
	if err != nil {
		return err
	}
	pkg := r.Package.Definition
	pkg.Components = chosen
	if pkg, err = render.WithNamespace(pkg, r.Namespace); err != nil {
		return err
	}
	r.selected = pkg.Components
	r.result.Package.Components = componentNames(r.selected)
	r.needsCluster = slices.ContainsFunc(r.selected, v1alpha1.ZarfComponent.RequiresCluster)
	r.mayNeedCluster = slices.ContainsFunc(r.Package.Definition.Components, v1alpha1.ZarfComponent.RequiresCluster)
	if len(r.selected) == 0 {
		r.task.Warn("no component of %s is selected, so there is nothing to deploy; name some in components, from: %s",
			r.subject.Package, strings.Join(componentNames(r.Package.Definition.Components), ", "))
	}
	return nil
}

func (r *run) loadValues(ctx context.Context) (err error) {
	if r.overrides, err = r.Params.Load(ctx, r.task, r.Command); err != nil {
		return err
	}
	merged, err := r.Package.Values(ctx)
	if err != nil {
		return err
	}
	merged.DeepMerge(r.overrides.DeepCopy())
	if schema := r.Package.ValuesSchema(); schema != "" && !isTrue(r.Params.SkipValuesSchemaValidation) {
		if err := merged.Validate(ctx, schema, value.ValidateOptions{}); err != nil {
			return fmt.Errorf("the values do not fit the package's schema: %w\nCorrect values or set_values, or set skip_values_schema_validation", err)
		}
	}
	text, err := json.Marshal(merged)
	r.values, r.valuesText = merged, string(text)
	return err
}

func checkZarfVersion(pkg v1alpha1.ZarfPackage) error {
	ours := semver.MustParse(module.ZarfVersion)
	for _, requirement := range pkg.Build.VersionRequirements {
		if needed, err := semver.NewVersion(requirement.Version); err != nil || ours.LessThan(needed) {
			return fmt.Errorf("package %s needs zarf %s (%s), and this module is built on %s; upgrade the collection",
				pkg.Metadata.Name, requirement.Version, requirement.Reason, module.ZarfVersion)
		}
	}
	return nil
}

// checkVariableFiles refuses a file variable with no file, for which zarf would silently drop part of a line.
func (r *run) checkVariableFiles() error {
	mayAppear := slices.ContainsFunc(r.selected, func(c v1alpha1.ZarfComponent) bool { return len(c.Files)+len(commands(c)) > 0 })
	for _, name := range slices.Sorted(maps.Keys(r.variables)) {
		variable := r.variables[name]
		if _, given := r.Params.SetVariables[name]; !given || !variable.IsFile || variable.FileHash != "" {
			continue
		}
		// The value is not shown: a common mistake is to give the file's content.
		missing := fmt.Errorf("variable %s takes the path of a file, and there is no such file on this host; copy the file here first", name)
		if !mayAppear && !r.task.CheckMode {
			return missing
		}
		r.task.Warn("%v", missing)
	}
	return nil
}

func (r *run) connected() bool {
	return r.Connected || r.Package.Definition.Metadata.YOLO
}

const variablePrefix = "variable "

// inputsOf lists what a component's receipt must match, beside the package and zarf's state.
func (r *run) inputsOf(component *Component, onHost bool) map[string]string {
	if component.Inert {
		return nil
	}
	given := map[string]string{"values": r.valuesText, "connected": strconv.FormatBool(r.connected())}
	for name, variable := range r.variables {
		given[variablePrefix+name] = variable.Value
		if variable.IsFile {
			// Templates get only the content, so the same content in a new temporary file is no change.
			given[variablePrefix+name] = "content " + variable.FileHash
		}
	}
	if onHost && len(component.Files) > 0 {
		given["the folder that its files go to"] = fileBases(r.task.Env, component.ZarfComponent)
	}
	return given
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

// zarfTemp starts the target of a file that lasts only for the deploy.
const zarfTemp = "###ZARF_TEMP###"
