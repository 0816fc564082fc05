package inputs

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Sensitive holds the parameters sensitive_variables and sensitive_values: the secrets that no name gives away.
type Sensitive struct {
	Variables []string
	Values    []string
	// Shared names the variables that are meant for other packages too, and so need not match.
	Shared []string
}

// Paths are the values' dotted paths, with no dot at either end. The path of all values, a lone dot, is then empty.
func (s Sensitive) Paths() []string {
	var paths []string
	for _, path := range s.Values {
		if strings.TrimSpace(path) != "" {
			paths = append(paths, strings.Trim(listIndex.ReplaceAllString(path, ".$1"), ". "))
		}
	}
	return paths
}

var listIndex = regexp.MustCompile(`\[(\d+)\]`)

// Covers reports whether a variable is secret: by the package's word, the task's, or its own name.
func (s Sensitive) Covers(variable v1alpha1.SetVariable) bool {
	return variable.Sensitive || s.lists(variable.Name) || hasSecretName(variable)
}

// MayBeSecret is Covers for a variable whose value is not known.
func (s Sensitive) MayBeSecret(variable v1alpha1.Variable) bool {
	return s.Covers(v1alpha1.SetVariable{Variable: variable, Value: "unknown"})
}

func (s Sensitive) lists(name string) bool {
	return slices.ContainsFunc(s.Variables, func(listed string) bool {
		return strings.EqualFold(strings.TrimSpace(listed), name)
	})
}

var fileSuffix = regexp.MustCompile(`_?(FILE|PATH)$`)

func hasSecretName(variable v1alpha1.SetVariable) bool {
	if variable.Type == v1alpha1.FileVariableType {
		// Templates get the content, so TOKEN_FILE is no mere reference.
		return redact.IsSecretName(fileSuffix.ReplaceAllString(variable.Name, ""))
	}
	return redact.IsSecret(variable.Name, variable.Value)
}

// SetBy reports whether an action of the component sets a secret variable or value, which the module never learns.
func (s Sensitive) SetBy(pkg v1alpha1.ZarfPackage, component v1alpha1.ZarfComponent) bool {
	for _, action := range deployActions(component) {
		for _, set := range action.SetVariables {
			declared := func(variable v1alpha1.InteractiveVariable) bool {
				return variable.Name == set.Name && variable.Sensitive
			}
			if s.MayBeSecret(set) || slices.ContainsFunc(pkg.Variables, declared) {
				return true
			}
		}
		for _, set := range action.SetValues {
			output := value.Values{}
			named := output.Set(value.Path(set.Key), "output") == nil && len(redact.Find(output, nil)) > 0
			if named || slices.ContainsFunc(s.Paths(), func(path string) bool { return overlap(path, set.Key) }) {
				return true
			}
		}
	}
	return false
}

// SetByRemoval is SetBy for a component's removal actions.
func (s Sensitive) SetByRemoval(component v1alpha1.ZarfComponent) bool {
	return s.SetBy(v1alpha1.ZarfPackage{}, v1alpha1.ZarfComponent{
		Actions: v1alpha1.ZarfComponentActions{OnDeploy: component.Actions.OnRemove},
	})
}

func deployActions(component v1alpha1.ZarfComponent) []v1alpha1.ZarfComponentAction {
	actions := component.Actions.OnDeploy
	return slices.Concat(actions.Before, actions.After, actions.OnSuccess, actions.OnFailure)
}

// overlap reports whether one dotted path is the other, or lies below it.
func overlap(a, b string) bool {
	a = strings.Trim(a, ".") + "."
	b = strings.Trim(b, ".") + "."
	return a == "." || b == "." || strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// Mark makes secrets of the listed variables, and of the secret ones among the values, which are the task's merged over
// the package's, and among the charts' overrides.
// It reports whether any input is secret by its name or by the task's word, and fails on an entry that looks misspelt.
func (s Sensitive) Mark(
	task *module.Task, pkg v1alpha1.ZarfPackage, variables map[string]Variable,
	values value.Values, overrides ChartOverrides,
) (bool, error) {
	secrets, trees := redact.Find(values, s.Paths()), []map[string]any{values, overrides.tree()}
	for component, charts := range overrides {
		for chart, given := range charts {
			secrets = append(secrets, redact.Find(given, s.ChartPaths(component, chart))...)
			trees = append(trees, given)
		}
	}
	task.Secrets.AddUnlessWord(secrets...)
	found := len(secrets)+len(s.Variables)+len(s.Values) > 0
	for name, variable := range variables {
		// An empty variable may have had a value at the last deploy.
		named := redact.IsSecretName(fileSuffix.ReplaceAllString(name, "")) && !redact.IsSwitch(variable.Value)
		found = found || named || task.Secrets.Contains(variable.Value)
		switch {
		case !s.lists(name):
		case !variable.IsFile:
			task.Secrets.Add(variable.Value)
		default:
			if _, err := hashFile(task, variable.Value, true); err != nil {
				return true, fmt.Errorf("the file of variable %s cannot be read: %w", name, err)
			}
		}
	}
	for _, constant := range pkg.Constants {
		if redact.IsSecret(constant.Name, constant.Value) {
			task.Secrets.AddUnlessWord(constant.Value)
		}
	}
	return found, s.checkEntries(task, pkg, variables, trees)
}

// checkEntries refuses a near miss, since the run would show the secret that was meant. Any other entry that matches
// nothing may be for a value that is not set this time.
func (s Sensitive) checkEntries(
	task *module.Task, pkg v1alpha1.ZarfPackage, variables map[string]Variable, trees []map[string]any,
) error {
	names := slices.Collect(maps.Keys(variables))
	var setPaths []string
	for _, component := range pkg.Components {
		for _, action := range deployActions(component) {
			for _, set := range action.SetVariables {
				names = append(names, set.Name)
			}
			for _, set := range action.SetValues {
				setPaths = append(setPaths, set.Key)
			}
		}
	}
	var problems []error
	unmatched := func(parameter, entry, kind string, candidates []string) {
		if meant := params.Misspelt(entry, candidates); len(meant) > 0 {
			problems = append(problems, fmt.Errorf("%s: %q matches no %s; "+
				"did you mean %s? Correct the entry, or delete it", parameter, entry, kind, meant[0]))
		} else {
			task.Warn("%s", unmatchedWarning(parameter, entry, kind))
		}
	}
	for _, listed := range s.Variables {
		if !slices.ContainsFunc(slices.Concat(names, s.Shared), Sensitive{Variables: []string{listed}}.lists) {
			unmatched("sensitive_variables", listed, "variable", slices.DeleteFunc(slices.Clone(names), s.lists))
		}
	}
	paths := s.Paths()
	for _, path := range paths {
		isSet := slices.ContainsFunc(setPaths, func(set string) bool { return overlap(path, set) })
		if path != "" && !isSet &&
			!slices.ContainsFunc(trees, func(tree map[string]any) bool { return redact.Has(tree, path) }) {
			// A section that leads to the entry is what is left when the value is not set.
			covered := func(other string) bool {
				return overlap(path, other) || slices.ContainsFunc(paths, func(listed string) bool {
					return strings.HasPrefix(other+".", listed+".")
				})
			}
			var candidates []string
			for _, tree := range trees {
				candidates = append(candidates, pathsIn("", tree)...)
			}
			unmatched("sensitive_values", path, "value", slices.DeleteFunc(candidates, covered))
		}
	}
	return errors.Join(problems...)
}

func unmatchedWarning(parameter, entry, kind string) string {
	return fmt.Sprintf("%s: %q matches no %s of the task or the package, "+
		"so it hides nothing; correct the entry, or delete it", parameter, entry, kind)
}

// UnmatchedValueWarning is what a package says of one of Paths that it lacks.
// A stack may know that another package has it.
func UnmatchedValueWarning(path string) string {
	return unmatchedWarning("sensitive_values", path, "value")
}

// HasAddressPassword reports whether a text holds an address with a password in it.
func HasAddressPassword(text string) bool { return len(redact.AddressPasswords(text)) > 0 }
