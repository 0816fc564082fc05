package inputs

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/reads"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
)

// Unused returns a warning for each of the task's variables and values that no component reads, selected or not.
// It may unpack the package, so call it only when a deploy is planned. The shared variables are meant for other packages too.
func Unused(ctx context.Context, pkg *source.Package, variables Variables, values value.Values, shared []string) ([]string, error) {
	variables = maps.Clone(variables)
	for _, name := range undeclared(pkg.Definition, variables) {
		if slices.Contains(shared, name) {
			delete(variables, name)
		}
	}
	if len(undeclared(pkg.Definition, variables))+len(values) == 0 {
		return nil, nil
	}
	layout, err := pkg.Layout(ctx)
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
		return slices.ContainsFunc(pkg.Variables, func(declared v1alpha1.InteractiveVariable) bool { return strings.EqualFold(declared.Name, name) })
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
		names, texts = append(names, declared.Name), append(texts, declared.Default)
	}
	var sets []*reads.Set
	paths := pathsIn("", own)
	for _, component := range pkg.Components {
		set, err := reads.Component(folder, component, texts...)
		if err != nil {
			return nil, err
		}
		sets, names, paths = append(sets, set), append(names, set.VariableNames()...), append(paths, set.ValuePaths()...)
	}

	definition, err := json.Marshal(pkg.Components)
	if err != nil {
		return nil, err
	}
	var warnings []string
	terraform := terraformCommand.Match(definition)
	for _, name := range undeclared(pkg, variables) {
		if !terraform && !slices.ContainsFunc(sets, func(set *reads.Set) bool { return set.Variable(name) }) {
			warnings = append(warnings, fmt.Sprintf("package %s neither declares nor names the variable %s; %s",
				pkg.Metadata.Name, name, advice(name, names)))
		}
	}
	isRead := func(path []string) bool {
		return slices.ContainsFunc(sets, func(set *reads.Set) bool { return set.Field(append([]string{"Values"}, path...)...) })
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !isRead(strings.Split(path, ".")) })
	for _, path := range unread(nil, values, isRead) {
		warnings = append(warnings, fmt.Sprintf("the value %s reaches no chart and no template of package %s; %s",
			path, pkg.Metadata.Name, advice(path, withSections(paths))))
	}
	const most = 20
	if len(warnings) > most {
		warnings = append(warnings[:most], fmt.Sprintf("%d more variables and values are not used", len(warnings)-most))
	}
	return warnings, nil
}

// unread lists the outermost paths below which nothing is read.
func unread(section []string, mapping map[string]any, isRead func([]string) bool) []string {
	var paths []string
	for _, key := range slices.Sorted(maps.Keys(mapping)) {
		path := append(slices.Clip(section), key)
		if inner, _ := mapping[key].(map[string]any); isRead(path) {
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
	switch meant, isNear := nearest(wrong, known); {
	case isNear:
		return "did you mean " + meant + "?"
	case meant != "":
		return "delete it from the task, or correct it: the nearest name is " + meant
	}
	return "delete it from the task"
}
