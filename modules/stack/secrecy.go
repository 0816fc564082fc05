package stack

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// spreadSecrecy tells each item which of its variables another calls secret, so that the item which makes or shares
// a value hides it as well as the one that takes it. Outputs carry secrecy the other way by themselves.
func (s *stack) spreadSecrecy() {
	for _, it := range s.items {
		it.secrets = s.ownSecrets(it)
	}
	for grown := true; grown; {
		grown = false
		mark := func(it *item, name string) {
			grown = grown || !it.secrets[name]
			it.secrets[name] = true
		}
		for _, it := range s.items {
			for _, i := range it.imports {
				if it.secrets[i.variable] || (i.variable != i.output && redact.IsSecretName(i.variable)) {
					mark(i.from, i.output)
				}
			}
			for _, name := range slices.Collect(maps.Keys(it.secrets)) {
				for i := 0; s.isCommon(name) && i < len(s.items); i++ {
					mark(s.items[i], name)
				}
			}
		}
	}
}

func (s *stack) ownSecrets(it *item) map[string]bool {
	secrets := map[string]bool{}
	listed, _ := params.List(s.arguments(it, it.own, it.installer().Parameters())["sensitive_variables"])
	for _, name := range listed {
		secrets[variableName(name)] = true
	}
	for _, declared := range it.pkg.variables {
		if declared.Sensitive {
			secrets[declared.Name] = true
		}
	}
	return secrets
}

// isCommon says that a variable of this name may have one value in all the items.
func (s *stack) isCommon(name string) bool {
	return s.params.Bundle != "" || hasVariable(s.task.Given.Args["set_variables"], name)
}

// addSecrets lists in an item's arguments those of its secrets that it is given or asked for.
func (it *item) addSecrets(args map[string]any) {
	outputs, _ := params.List(args["outputs"])
	for _, name := range slices.Sorted(maps.Keys(it.secrets)) {
		isIt := func(given any) bool { return variableName(given) == name }
		listed, _ := params.List(args["sensitive_variables"])
		concerns := hasVariable(args["set_variables"], name) || slices.ContainsFunc(outputs, isIt)
		if concerns && !slices.ContainsFunc(listed, isIt) {
			args["sensitive_variables"] = append(slices.Clip(listed), name)
		}
	}
}

// shownOutput masks an output that has turned out to hold a secret, which only another item may have known.
func (s *stack) shownOutput(it *item, name string, value any) any {
	reveals, _ := params.Bool(s.arguments(it, it.own, it.module().Parameters())["include_credentials"])
	if !reveals && !it.latest.summary.Outputs[name].Unknown && s.task.Secrets.Contains(text(value)) {
		return redact.Placeholder
	}
	return value
}

func hasVariable(variables any, name string) bool {
	given, _ := params.Dict(variables)
	return slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(other string) bool {
		return strings.EqualFold(other, name) && given[other] != nil
	})
}

func variableName(given any) string { return strings.ToUpper(strings.TrimSpace(text(given))) }
