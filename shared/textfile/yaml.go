package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxDepth is the deepest nesting allowed in YAML.
	MaxDepth = 200
	// MaxNodes is the most values that a YAML text may hold once its aliases are expanded.
	MaxNodes = 2_000_000
)

// Documents parses YAML or JSON text into the root node of each document that is not empty.
// Nodes keep each scalar's own spelling and line, so an unquoted 1.30 is still "1.30".
func Documents(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	budget := MaxNodes
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, explainSyntax(text, err)
		}
		if err := measure(&document, 0, &budget); err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null" {
			roots = append(roots, document.Content[0])
		}
	}
}

// Document is Documents for a text that must hold one document at most. It returns nil for an empty text.
func Document(text []byte) (*yaml.Node, error) {
	roots, err := Documents(text)
	switch {
	case err != nil:
		return nil, err
	case len(roots) == 0:
		return nil, nil
	case len(roots) > 1:
		return nil, fmt.Errorf("line %d starts a second YAML document; keep one document in a file", roots[1].Line)
	}
	return roots[0], nil
}

func explainSyntax(text []byte, err error) error {
	if bytes.Contains(text, []byte("\n\t")) {
		return fmt.Errorf("%w (YAML is indented with spaces, and this text has tabs)", err)
	}
	return err
}

func measure(node *yaml.Node, depth int, budget *int) error {
	if depth > MaxDepth {
		return fmt.Errorf("line %d is nested deeper than the limit of %d levels, or an alias refers to itself", node.Line, MaxDepth)
	}
	if *budget--; *budget < 0 {
		return fmt.Errorf("the YAML holds more than the limit of %d values once its aliases are expanded", MaxNodes)
	}
	if node.Alias != nil {
		return measure(node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		if err := measure(child, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}
