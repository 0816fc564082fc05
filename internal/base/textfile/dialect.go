package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Dialect is how another program's parser gives meaning to YAML, for text on which we must agree with it.
// In both zarf's and Kubernetes', a later key wins over an earlier one, even where a merge key brings it.
type Dialect struct {
	// Scalar gives a scalar its type.
	Scalar func(*yaml.Node) (any, error)
	// FirstMergeWins applies among the mappings that one merge key lists.
	FirstMergeWins bool
}

// Value converts a node from Documents. No two parts of the result share memory.
func (d Dialect) Value(node *yaml.Node) (any, error) {
	switch node = resolved(node); node.Kind {
	case yaml.MappingNode:
		mapping := make(map[string]any, len(node.Content)/2)
		for entry := range slices.Chunk(node.Content, 2) {
			if err := d.set(mapping, resolved(entry[0]), entry[1]); err != nil {
				return nil, err
			}
		}
		return mapping, nil
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if items[i], err = d.Value(child); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return d.Scalar(node)
}

func (d Dialect) set(mapping map[string]any, key, node *yaml.Node) error {
	value, err := d.Value(node)
	switch {
	case err != nil:
		return err
	case key.Kind != yaml.ScalarNode:
		return keyIsNoText(key)
	case key.ShortTag() != "!!merge":
		name, err := d.Scalar(key)
		mapping[fmt.Sprint(cmp.Or(name, "null"))] = value
		return err
	}
	sources, isList := value.([]any)
	if !isList {
		sources = []any{value}
	} else if d.FirstMergeWins {
		slices.Reverse(sources)
	}
	for _, source := range sources {
		entries, isMapping := source.(map[string]any)
		if !isMapping {
			return fmt.Errorf("line %d: << must refer to a mapping, or to a list of them", key.Line)
		}
		maps.Copy(mapping, entries)
	}
	return nil
}

func keyIsNoText(key *yaml.Node) error {
	return fmt.Errorf("line %d: a key must be text, not a list or a mapping; put {{ }} in quotes", key.Line)
}

// Objects parses a stream of documents as Kubernetes and Helm do, and passes each that is not empty to visit.
// Numbers are int64 or float64.
func Objects(text []byte, visit func(map[string]any) error) error {
	kubernetes := Dialect{Scalar: kubernetesScalar, FirstMergeWins: true}
	return Limits{}.parse(text, false, func(root *yaml.Node) error {
		value, err := kubernetes.Value(root)
		if object, isMapping := value.(map[string]any); isMapping {
			return visit(object)
		}
		return cmp.Or(err, errors.New("expected a mapping of keys to values"))
	})
}

// kubernetesScalar follows YAML 1.1, in which yes and off are booleans, and then JSON, in which 1.0 is 1.
func kubernetesScalar(node *yaml.Node) (any, error) {
	tag := node.ShortTag()
	if node.Style == 0 || tag == "!!bool" {
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true, nil
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false, nil
		}
	}
	if !slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null", "!!binary"}, tag) {
		return node.Value, nil
	}
	value, err := Tagged(node)
	switch typed := value.(type) {
	case string:
		return strings.ToValidUTF8(typed, "\uFFFD"), nil
	case int:
		return int64(typed), nil
	case uint64:
		return float64(typed), nil
	case float64:
		if math.IsInf(typed, 0) || math.IsNaN(typed) {
			return nil, fmt.Errorf("line %d is not a number that Kubernetes can hold; put it in quotes", node.Line)
		}
		if whole, err := strconv.ParseInt(strconv.FormatFloat(typed, 'f', -1, 64), 10, 64); err == nil {
			return whole, nil
		}
	}
	return value, err
}

// Tagged gives a scalar the type that its tag names. Its error does not quote the value.
func Tagged(node *yaml.Node) (value any, err error) {
	if node.Decode(&value) != nil {
		return nil, fmt.Errorf("line %d: the value does not fit its tag %s", node.Line, node.ShortTag())
	}
	return value, nil
}
