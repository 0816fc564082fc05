package bundle

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// Inputs are all that decides a package's parameters, beside the bundle.
type Inputs struct {
	Config *Config
	// ForAll and ForEntry are the set_variables of the task, and of its overrides for this package.
	ForAll, ForEntry map[string]any
	// Earlier holds what packages have exported, by package and then by variable.
	Earlier map[string]map[string]stackitem.Output
	// Withheld names those of ExportedBetween that the package gets only if it imports them.
	Withheld []string
	// Selected names the components that deploy. It is nil if they are not known.
	Selected []string
	IsInit   bool
	// Folder holds the bundle's file. A path that is still relative when it reaches ReadFile is the task's.
	Folder   string
	ReadFile func(path string) ([]byte, error)
}

// Params are what the bundle asks of one package's deploy or init.
type Params struct {
	// Args are parameters of its module, with the types that JSON has.
	Args map[string]any
	// Shared names the variables that the package itself need not read.
	Shared []string
	// Pending names those that an action of an earlier package has yet to set.
	Pending []string
}

// initParameters maps the variables that are settings of an init to their parameters.
var initParameters = map[string]string{
	"INIT_REGISTRY_URL":           "registry_url",
	"INIT_REGISTRY_MODE":          "registry_mode",
	"INIT_REGISTRY_NODEPORT":      "registry_port",
	"INIT_REGISTRY_SECRET":        "registry_secret",
	"INIT_REGISTRY_PUSH_USERNAME": "registry_push_username",
	"INIT_REGISTRY_PUSH_PASSWORD": "registry_push_password",
	"INIT_REGISTRY_PULL_USERNAME": "registry_pull_username",
	"INIT_REGISTRY_PULL_PASSWORD": "registry_pull_password",
	"INIT_GIT_URL":                "git_url",
	"INIT_GIT_PUSH_USERNAME":      "git_push_username",
	"INIT_GIT_PUSH_PASSWORD":      "git_push_password",
	"INIT_GIT_PULL_USERNAME":      "git_pull_username",
	"INIT_GIT_PULL_PASSWORD":      "git_pull_password",
	"INIT_STORAGE_CLASS":          "storage_class",
}

var artifactVariables = []string{"INIT_ARTIFACT_URL", "INIT_ARTIFACT_PUSH_USERNAME", "INIT_ARTIFACT_PUSH_TOKEN"}

// Fixed returns the parameters of its deploy or init that no variable changes.
func (e *Entry) Fixed() map[string]any {
	args := map[string]any{}
	putList(args, "components", e.OptionalComponents)
	putList(args, "outputs", e.Exported())
	if e.Namespace != "" {
		args["namespace"] = e.Namespace
	}
	if e.Timeout != "" {
		args["timeout"] = e.Timeout
	}
	return args
}

// Params returns the parameters that follow from variables.
func (e *Entry) Params(in Inputs) (Params, error) {
	variables, err := e.variables(in)
	if err != nil {
		return Params{}, err
	}
	p, overrides := Params{Args: map[string]any{}}, &overrider{
		Inputs: in, variables: variables, used: map[string]bool{},
	}
	if err := e.addOverrides(p.Args, overrides); err != nil {
		return Params{}, err
	}
	if in.IsInit {
		if err := e.addInitSettings(p.Args, variables); err != nil {
			return Params{}, err
		}
	}
	texts := map[string]any{}
	var sensitive []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		given := variables[name]
		texts[name] = given.text
		if given.sensitive {
			sensitive = append(sensitive, name)
		}
		if given.shared || overrides.used[name] || slices.Contains(e.Exported(), name) ||
			in.IsInit && initParameters[name] != "" {
			p.Shared = append(p.Shared, name)
		}
		if given.unknown {
			p.Pending = append(p.Pending, name)
		}
	}
	// The package may make an export itself, and have no other way to know that it is secret.
	for _, name := range e.Exported() {
		if e.bundle.sensitive[name] && !slices.Contains(sensitive, name) {
			sensitive = append(sensitive, name)
		}
	}
	putList(p.Args, "sensitive_variables", sensitive)
	if len(texts) > 0 {
		p.Args["set_variables"] = texts
	}
	return p, nil
}

func (e *Entry) addOverrides(args map[string]any, overrides *overrider) error {
	components := map[string]any{}
	var sensitive []string
	for _, chart := range e.charts() {
		values, secret, err := overrides.chartValues(chart)
		if err != nil {
			return fmt.Errorf("overrides of %s: %w", chart, err)
		}
		// A bundle may hold overrides for a component that it leaves to the operator to select.
		if len(values) == 0 || (overrides.Selected != nil && !slices.Contains(overrides.Selected, chart.component)) {
			continue
		}
		charts, isListed := components[chart.component].(map[string]any)
		if !isListed {
			charts = map[string]any{}
		}
		charts[chart.name], components[chart.component], args["chart_overrides"] = values, charts, components
		for _, path := range secret {
			sensitive = append(sensitive, chart.String()+"."+path)
		}
	}
	putList(args, "sensitive_values", sensitive)
	return nil
}

func (e *Entry) addInitSettings(args map[string]any, variables map[string]variable) error {
	if e.Namespace != "" {
		return errors.New("the bundle gives it a namespace, " +
			"which an init package cannot have; build the bundle without it")
	}
	for _, name := range artifactVariables {
		if variables[name].text != "" {
			return fmt.Errorf("%s is for an external artifact server, "+
				"which zarf has deprecated and this module does not set up; delete the variable", name)
		}
	}
	for name, parameter := range initParameters {
		if given := variables[name]; given.text != "" && !given.unknown {
			args[parameter] = given.text
		}
	}
	return nil
}

func putList(args map[string]any, name string, texts []string) {
	var list []any
	for _, text := range texts {
		list = append(list, text)
	}
	if list != nil {
		args[name] = list
	}
}
