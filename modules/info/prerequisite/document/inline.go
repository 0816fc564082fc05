package document

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Inline is a parameter that holds a document, as a mapping or as the text of a file.
// An empty mapping leaves it unset.
type Inline struct {
	*Document
	// Invalid says that a document was given, and refused.
	Invalid bool
}

// ParamType implements params.Unmarshaler.
func (*Inline) ParamType() string { return "raw" }

// UnmarshalParam implements params.Unmarshaler.
func (i *Inline) UnmarshalParam(value any) (err error) {
	if text, isText := value.(string); isText {
		i.Document, err = Parse([]byte(text))
	} else if mapping, isMapping := value.(map[string]any); !isMapping || len(mapping) > 0 {
		i.Document, err = decode(nodeOf(value))
	}
	i.Invalid = err != nil
	return err
}

// nodeOf makes nodes with no line, which tells the parser that Ansible has already read the numbers in them.
func nodeOf(value any) *yaml.Node {
	scalar := func(tag, text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: tag, Value: text} }
	switch typed := value.(type) {
	case map[string]any:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, name := range slices.Sorted(maps.Keys(typed)) {
			mapping.Content = append(mapping.Content, nodeOf(name), nodeOf(typed[name]))
		}
		return mapping
	case []any:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range typed {
			list.Content = append(list.Content, nodeOf(item))
		}
		return list
	case json.Number:
		if strings.ContainsAny(typed.String(), ".eE") {
			return scalar("!!float", typed.String())
		}
		return scalar("!!int", typed.String())
	case bool:
		return scalar("!!bool", fmt.Sprint(typed))
	case nil:
		return scalar("!!null", "")
	}
	text := scalar("!!str", fmt.Sprint(value))
	text.Style = yaml.DoubleQuotedStyle
	return text
}
