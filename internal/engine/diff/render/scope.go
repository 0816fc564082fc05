package render

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"github.com/zarf-dev/zarf/src/pkg/variables"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// scope is what templates can see at the moment when one component's files and releases deploy.
type scope struct {
	in        Inputs
	component v1alpha1.ZarfComponent
	variables *variables.VariableConfig
	values    value.Values
	// state is nil until a component has needed the cluster.
	state *state.State

	// What actions would have set by now: variables by name, values by path.
	actionVariables []string
	actionValues    []string
	actionsRan      bool
	filesWritten    bool

	// secrets are the texts of the secret variables and values. standIn replaces each, in a second render.
	secrets []string
	standIn func(secret any) any

	// The rest belongs to the release or file in hand.
	stored     *kube.Release
	templates  map[string]*variables.TextTemplate
	incomplete []string
	helm       helmRun
	// missingFiles and blankState describe the placeholders that had nothing to give.
	missingFiles, blankState []string
	// ownSecrets are those that the release takes from zarf's state, or has in its chart's values.
	ownSecrets []string
}

func newVariables(in Inputs) (*variables.VariableConfig, error) {
	useDefault := func(variable v1alpha1.InteractiveVariable) (string, error) { return variable.Default, nil }
	config := variables.New("zarf", useDefault, slog.New(slog.DiscardHandler))
	config.SetConstants(in.Package.Constants)
	if err := config.PopulateVariables(in.Package.Variables, in.Variables); err != nil {
		return nil, err
	}
	return config, nil
}

func (r *Renderer) scopeOf(name string) (*scope, error) {
	config, err := newVariables(r.in)
	if err != nil {
		return nil, err
	}
	s := &scope{in: r.in, variables: config, values: value.Values{}, actionVariables: slices.Clone(r.in.Pending)}
	s.values.DeepMerge(r.values.DeepCopy())
	for _, component := range r.in.Package.Components {
		if component.RequiresCluster() {
			s.state = r.in.State
		}
		actions := component.Actions.OnDeploy
		s.imagine(actions.Before, r.in.Outputs[component.Name])
		s.filesWritten = s.filesWritten || len(component.Files) > 0
		if component.Name == name {
			s.component = component
			s.findSecrets()
			return s, nil
		}
		s.imagine(slices.Concat(actions.After, actions.OnSuccess), r.in.Outputs[component.Name])
	}
	return nil, fmt.Errorf("component %s is not among those that deploy", name)
}

// imagine puts markers where the actions would put their output, unless that is known.
func (s *scope) imagine(actions []v1alpha1.ZarfComponentAction, known map[string]string) {
	for _, action := range actions {
		s.actionsRan = s.actionsRan || action.Cmd != ""
		for _, variable := range action.SetVariables {
			name := strings.ToUpper(variable.Name)
			declared, isSet := s.variables.GetSetVariable(name)
			output, isKnown := known[name]
			if !isKnown {
				output = ActionMarker(name)
				s.actionVariables = append(s.actionVariables, name)
			}
			s.variables.SetVariable(name, output, variable.Sensitive ||
				(isSet && declared.Sensitive), variable.AutoIndent, v1alpha1.RawVariableType)
		}
		for _, set := range action.SetValues {
			s.actionValues = append(s.actionValues, set.Key)
			// A marker cannot stand in for a structure: templates that reach into one use the package's own, or fail.
			if _, err := s.values.Extract(value.Path(set.Key)); err == nil &&
				set.Type != "" && set.Type != v1alpha1.SetValueString {
				continue
			}
			if err := s.values.Set(value.Path(set.Key), ActionMarker(set.Key)); err != nil {
				continue // the release is marked incomplete wherever it reads the value
			}
		}
	}
}

// ActionMarker stands in for what an action would set.
// It is fit to stand in a name, a label or any YAML scalar, and no marker contains another.
func ActionMarker(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '.' })
	return "unknown-" + strings.Join(words, "-") + markerSuffix
}

const markerSuffix = drift.MarkerSuffix

// HasMarker reports whether rendered text holds a stand-in for what an action would set.
func HasMarker(text string) bool { return strings.Contains(text, markerSuffix) }

// begin starts on a release, given the revision it would upgrade, or on a file.
func (s *scope) begin(stored *kube.Release) {
	s.stored, s.templates, s.incomplete, s.ownSecrets = stored, nil, nil, nil
	s.helm, s.missingFiles, s.blankState = helmRun{}, nil, nil
}

func (s *scope) dependsOn(format string, args ...any) {
	s.incomplete = append(s.incomplete, fmt.Sprintf(format, args...))
}

func variablePlaceholder(name string) string { return "###ZARF_VAR_" + strings.ToUpper(name) + "###" }

const injectionMarker = "the data injection marker, which is new for each deploy"

// noteUse records what a placeholder makes the render depend on.
func (s *scope) noteUse(marker string) {
	name := strings.TrimSuffix(strings.TrimPrefix(marker, "###ZARF_"), "###")
	variable, isVariable := strings.CutPrefix(name, "VAR_")
	switch {
	case isVariable && slices.Contains(s.actionVariables, variable):
		s.dependsOn("variable %s, which an action sets", variable)
	case isVariable, strings.HasPrefix(name, "CONST_"):
	case name == "DATA_INJECTION_MARKER":
		s.dependsOn(injectionMarker)
	default:
		s.noteState()
		if filled := s.templates[marker]; filled != nil && filled.Value == "" {
			s.blankState = append(s.blankState, marker+", which is empty in zarf's state")
		}
	}
}

func (s *scope) noteState() {
	if s.in.ProvisionalState && s.state != nil {
		s.dependsOn("zarf's state, which an init has yet to write")
	}
}

// noteValues records the action-set values that lie at, above or below a path.
func (s *scope) noteValues(path string) {
	read := strings.TrimSuffix(path, ".") + "."
	for _, key := range s.actionValues {
		if set := strings.TrimSuffix(key, ".") + "."; strings.HasPrefix(read, set) || strings.HasPrefix(set, read) {
			s.dependsOn("value %s, which an action sets", key)
		}
	}
}
