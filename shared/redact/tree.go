package redact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Replace returns a copy of decoded YAML or JSON in which replace has decided each secret scalar.
// A scalar is secret if a name at or above it says so, if it is a private key, or if it is at or below a dotted path.
// The empty path covers everything.
func Replace(tree map[string]any, paths []string, replace func(scalar any) any) map[string]any {
	replaced, _ := position{paths: paths, marked: slices.Contains(paths, "")}.replace(tree, replace).(map[string]any)
	return replaced
}

// Find returns the text of each scalar that Replace would replace.
func Find(tree map[string]any, paths []string) []string {
	var found []string
	Replace(tree, paths, func(scalar any) any {
		found = append(found, Spellings(scalar)...)
		return scalar
	})
	return found
}

// Spellings lists the ways in which a scalar is printed. Helm holds every number as a float, and prints a long one so.
func Spellings(scalar any) []string {
	text := fmt.Sprint(scalar)
	number, err := strconv.ParseFloat(text, 64)
	if _, isText := scalar.(string); isText || err != nil {
		return []string{text}
	}
	return slices.Compact([]string{text, strconv.FormatFloat(number, 'f', -1, 64), fmt.Sprint(number)})
}

// Has reports whether a dotted path leads to anything in a tree. It may pass through a list, with or without an index.
func Has(tree any, path string) bool {
	follows := func(key string, child any) bool {
		rest, isBelow := strings.CutPrefix(path, key+".")
		return path == key || (isBelow && Has(child, rest))
	}
	switch typed := tree.(type) {
	case map[string]any:
		for key, child := range typed {
			if follows(key, child) {
				return true
			}
		}
	case []any:
		for i, item := range typed {
			if follows(strconv.Itoa(i), item) || Has(item, path) {
				return true
			}
		}
	}
	return false
}

// position is what the way down a tree says about the value at its end.
type position struct {
	key string
	// paths are what is left of those that lead through here.
	paths         []string
	named, marked bool
}

func (p position) replace(value any, replace func(any) any) any {
	switch typed := value.(type) {
	case nil:
		return nil
	case map[string]any:
		copied := make(map[string]any, len(typed))
		for key, child := range typed {
			below := p.follow(key)
			below.key = key
			below.named = IsSecretEntry(p.key, typed, key) || (p.named && !describes(typed, key))
			copied[key] = below.replace(child, replace)
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, item := range typed {
			below := p.follow(strconv.Itoa(i))
			below.paths = append(below.paths, p.paths...)
			copied[i] = below.replace(item, replace)
		}
		return copied
	}
	text, isText := value.(string)
	if isText && strings.TrimSpace(text) == "" {
		return value
	}
	if p.marked || (p.named && !IsSwitch(value)) || isPrivateKey(text) {
		return replace(value)
	}
	return value
}

func (p position) follow(key string) position {
	below := position{key: p.key, named: p.named, marked: p.marked || slices.Contains(p.paths, key)}
	for _, path := range p.paths {
		if rest, isBelow := strings.CutPrefix(path, key+"."); isBelow {
			below.paths = append(below.paths, rest)
		}
	}
	return below
}

// describes reports whether an entry of a secret section is about the secret, as in secret: {name: db, key: password}.
func describes(mapping map[string]any, key string) bool {
	words := wordsOf(key)
	if key == "key" {
		return mapping["name"] != nil || mapping["secretName"] != nil || mapping["path"] != nil
	}
	return endsIn(words, aboutWords) || endsIn(words, []string{"key"}) || namesKubernetesSecret(words)
}
