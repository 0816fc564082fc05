package textfile

import (
	"encoding/json"
	"fmt"
	"maps"

	"go.yaml.in/yaml/v3"
)

// Mapping parses a text that holds one YAML or JSON mapping, or nothing, into the values that JSON has.
// Numbers are json.Number and keep their digits. Errors give a line, and never quote a value.
func Mapping(text []byte) (map[string]any, error) {
	root, err := Document(text)
	if err != nil || root == nil {
		return map[string]any{}, err
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected a mapping of keys to values", root.Line)
	}
	return plainMapping(root)
}

// Plain converts any node from Documents as Mapping does.
func Plain(node *yaml.Node) (any, error) {
	switch {
	case node.Alias != nil:
		return Plain(node.Alias)
	case node.Kind == yaml.MappingNode:
		return plainMapping(node)
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if items[i], err = Plain(child); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	switch tag := node.ShortTag(); {
	case (tag == "!!int" || tag == "!!float") && json.Valid([]byte(node.Value)):
		return json.Number(node.Value), nil
	case tag == "!!bool", tag == "!!null":
		return Tagged(node)
	}
	return node.Value, nil
}

func plainMapping(node *yaml.Node) (map[string]any, error) {
	own, merged := map[string]any{}, map[string]any{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		value, err := Plain(node.Content[i+1])
		if err != nil {
			return nil, err
		}
		if resolved(key).Kind != yaml.ScalarNode {
			return nil, keyIsNoText(key)
		}
		if _, repeated := own[key.Value]; repeated {
			return nil, fmt.Errorf("line %d: the key %q is there twice; keep one", key.Line, key.Value)
		}
		if key.ShortTag() != "!!merge" {
			own[key.Value] = value
			continue
		}
		sources, isList := value.([]any)
		if !isList {
			sources = []any{value}
		}
		for j := len(sources) - 1; j >= 0; j-- { // The first source wins.
			source, _ := sources[j].(map[string]any)
			maps.Copy(merged, source)
		}
	}
	maps.Copy(merged, own)
	return merged, nil
}
