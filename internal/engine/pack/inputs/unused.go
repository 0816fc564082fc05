package inputs

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// Unused returns a warning for the task's variables, and one for its values, that no component reads, selected or not.
// It may unpack the package, so call it only for a deploy, or for an input that is new.
// The shared variables are meant for other packages too.
func Unused(
	ctx context.Context, pkg *source.Package, variables Variables, values value.Values, shared []string,
) ([]string, error) {
	variables = maps.Clone(variables)
	for _, name := range undeclared(pkg.Definition, variables) {
		if slices.Contains(shared, name) {
			delete(variables, name)
		}
	}
	if len(undeclared(pkg.Definition, variables))+len(values) == 0 {
		return nil, nil
	}
	layout, err := pkg.Layout(ctx, pkg.Definition.Components)
	if err != nil {
		return nil, err
	}
	own, err := pkg.Values(ctx)
	if err != nil {
		return nil, err
	}
	return unused(layout.DirPath(), pkg.Definition, variables, values, own)
}

// terraformCommand marks a package that may read any variable unnamed: zarf gives actions each one as TF_VAR_name.
var terraformCommand = regexp.MustCompile(`terraform|terragrunt|tofu|TF_VAR_`)

func undeclared(pkg v1alpha1.ZarfPackage, variables Variables) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool {
		return slices.ContainsFunc(pkg.Variables, func(declared v1alpha1.InteractiveVariable) bool {
			return strings.EqualFold(declared.Name, name)
		})
	})
}

func unused(folder string, pkg v1alpha1.ZarfPackage, variables Variables, values, own value.Values) ([]string, error) {
	// One input can hold the placeholder of another.
	valuesText, err := json.Marshal([]value.Values{values, own})
	if err != nil {
		return nil, err
	}
	texts := append(slices.Collect(maps.Values(variables)), string(valuesText))
	var names []string
	for _, declared := range pkg.Variables {
		names = append(names, declared.Name)
		texts = append(texts, declared.Default)
	}
	var sets []*placeholders.Set
	paths := pathsIn("", own)
	for _, component := range pkg.Components {
		set, err := placeholders.Component(folder, component, texts...)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
		names = append(names, set.VariableNames()...)
		paths = append(paths, set.ValuePaths()...)
	}

	definition, err := json.Marshal(pkg.Components)
	if err != nil {
		return nil, err
	}
	var warnings []string
	variable := phrase.Kind{
		Says:    "package " + pkg.Metadata.Name + " neither declares nor names the variable ",
		Heading: "variables are neither declared nor named in package " + pkg.Metadata.Name,
	}
	setting := phrase.Kind{
		Says:    " reaches no chart and no template of package " + pkg.Metadata.Name,
		Heading: "values reach no chart and no template of package " + pkg.Metadata.Name,
	}
	terraform := terraformCommand.Match(definition)
	for _, name := range undeclared(pkg, variables) {
		if !terraform && !slices.ContainsFunc(sets, func(set *placeholders.Set) bool { return set.Variable(name) }) {
			warnings = append(warnings, variable.Says+name+"; "+advice(name, names))
		}
	}
	isRead := func(path []string) bool {
		return slices.ContainsFunc(sets, func(set *placeholders.Set) bool {
			return set.Field(append([]string{"Values"}, path...)...)
		})
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isRead(strings.Split(path, ".")) })
	for _, path := range unread(nil, values, isRead) {
		warnings = append(warnings, "the value "+path+setting.Says+"; "+advice(path, withSections(paths)))
	}
	return phrase.Group(warnings, variable, setting), nil
}

// unread lists the outermost paths below which nothing is read.
func unread(section []string, mapping map[string]any, isRead func([]string) bool) []string {
	var paths []string
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		path := append(slices.Clip(section), key)
		inner, _ := mapping[key].(map[string]any)
		if isRead(path) {
			paths = append(paths, unread(path, inner, isRead)...)
		} else {
			paths = append(paths, strings.Join(path, "."))
		}
	}
	return paths
}

func withSections(paths []string) []string {
	all := map[string]bool{}
	for _, path := range paths {
		for end := len(path); end > 0; end = strings.LastIndex(path[:end], ".") {
			all[path[:end]] = true
		}
	}
	return slices.Collect(maps.Keys(all))
}

func advice(wrong string, known []string) string {
	if question := params.DidYouMean(wrong, known); question != "" {
		return question
	}
	return "delete it from the task, or correct it"
}
