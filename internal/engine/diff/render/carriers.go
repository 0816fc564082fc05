package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// carriers puts stand-ins into the inputs that nothing calls secret, and that hold a secret all the same,
// as a command line in a list may.
type carriers struct {
	// secrets are the longest first.
	secrets []string
	known   *redact.Set
	standIn func(any) any
}

// newCarriers has a standIn that leaves its own results alone, since an input may be both marked and a carrier.
func newCarriers(secrets []string, known *redact.Set, standIn func(any) any) carriers {
	c := carriers{secrets: slices.Clone(secrets), known: known}
	slices.SortStableFunc(c.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	made := map[string]bool{}
	c.standIn = func(secret any) any {
		if text := fmt.Sprint(secret); made[text] && !slices.Contains(secrets, text) {
			return secret
		}
		replaced := standIn(secret)
		made[fmt.Sprint(replaced)] = true
		return replaced
	}
	// A word or a digit that is too common to mask is too common to follow.
	c.secrets = slices.DeleteFunc(c.secrets, func(secret string) bool { return !known.Contains(secret) })
	return c
}

// replaceIn comes after the scope has replaced what is marked.
func (c carriers) replaceIn(s *scope) {
	for _, variable := range s.variables.GetSetVariableMap() {
		if variable.Type != v1alpha1.FileVariableType {
			variable.Value = c.text(variable.Value)
		}
	}
	s.values = c.mapping(s.values)
	charts := map[string]map[string]any{}
	for chart, values := range s.in.ChartOverrides[s.component.Name] {
		charts[chart] = c.mapping(values)
	}
	s.in.ChartOverrides = inputs.ChartOverrides{s.component.Name: charts}
}

func (c carriers) mapping(values map[string]any) map[string]any {
	replaced := make(map[string]any, len(values))
	for key, inner := range values {
		// A plain word is the chart's own key, even if it is someone's password too.
		if strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") != "" {
			key = c.text(key)
		}
		replaced[key] = c.value(inner)
	}
	return replaced
}

func (c carriers) value(value any) any {
	switch typed := value.(type) {
	case map[string]any:
		return c.mapping(typed)
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = c.value(item)
		}
		return items
	case string:
		return c.text(typed)
	}
	if value != nil && slices.Contains(c.secrets, fmt.Sprint(value)) {
		return c.standIn(value)
	}
	return value
}

func (c carriers) text(text string) string {
	if !c.known.Contains(text) {
		return text
	}
	var pairs []string
	for _, secret := range c.secrets {
		pairs = append(pairs, secret, fmt.Sprint(c.standIn(secret)))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
