package bundle

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var placeholder = regexp.MustCompile(`\$\{[^${}]+\}`)

// fromValue fills in each ${NAME}, once: a placeholder that a variable holds stays.
func (o *overrider) fromValue(path string, value any) assignment {
	text, isText := value.(string)
	if !isText {
		filled, secret := o.fillTree(value, "")
		made := assignmentOf(path, filled, textOf(filled))
		made.secret = secret
		return made
	}
	filled, hasSecret := o.fill(text, func(text string) string { return text })
	made := assignmentOf(path, filled, filled)
	if hasSecret {
		made.secret = []string{""}
	}
	return made
}

// fillTree also returns the places of the secrets, as assignment has them. A secret key makes its mapping secret.
func (o *overrider) fillTree(value any, place string) (_ any, secret []string) {
	fill := func(text string) string {
		filled, hasSecret := o.fill(text, asInJSON)
		if hasSecret {
			secret = append(secret, place)
		}
		return filled
	}
	descend := func(key string, inner any) any {
		filled, below := o.fillTree(inner, place+"."+key)
		if !slices.Contains(secret, place) {
			secret = append(secret, below...)
		}
		return filled
	}
	switch typed := value.(type) {
	case string:
		value = fill(typed)
	case []any:
		items := make([]any, len(typed))
		for i, inner := range typed {
			items[i] = descend(strconv.Itoa(i), inner)
		}
		value = items
	case map[string]any:
		entries := make(map[string]any, len(typed))
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			filled := fill(key)
			entries[filled] = descend(filled, typed[key])
		}
		value = entries
	}
	return value, secret
}

// fill ignores the case of a name, and leaves an unknown one as it is spelt.
func (o *overrider) fill(text string, spell func(string) string) (filled string, hasSecret bool) {
	filled = placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.ToUpper(match[2 : len(match)-1])
		given, isSet := o.variables[name]
		if !isSet {
			return match
		}
		o.used[name] = true
		hasSecret = hasSecret || given.isSecret(name, false)
		return spell(given.text)
	})
	return filled, hasSecret
}
