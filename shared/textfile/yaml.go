package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"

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
	decoder := yaml.NewDecoder(bytes.NewReader(respellJSON(text)))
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

// jsonOnlyEscape matches the escapes that YAML lacks, and an escaped backslash so that it is passed over.
var jsonOnlyEscape = regexp.MustCompile(`\\\\|\\/|\\u[dD][89abAB]..\\u[dD][c-fC-F]..`)

// respellJSON lets the YAML parser read JSON as Python writes it, with an emoji as two escaped halves.
func respellJSON(text []byte) []byte {
	if !jsonOnlyEscape.Match(text) || !json.Valid(text) {
		return text
	}
	return jsonOnlyEscape.ReplaceAllFunc(text, func(escape []byte) []byte {
		var char string
		if json.Unmarshal([]byte(`"`+string(escape)+`"`), &char) != nil || char == `\` {
			return escape
		}
		return []byte(char)
	})
}

// slips are what editors and web pages leave in a text, of which the parser's own errors give no hint.
var slips = []struct {
	pattern *regexp.Regexp
	cure    string
}{
	{regexp.MustCompile("(?m)^```"), "starts with a Markdown fence; delete that line"},
	{regexp.MustCompile(`\x{A0}`), "has a no-break space; replace it with a plain one"},
	{regexp.MustCompile(`(?m)(^|\s)// `), "has a // comment, which neither JSON nor YAML allows"},
	{regexp.MustCompile(`(?m)^ *\t`), "has tabs, and YAML is indented with spaces"},
}

func explainSyntax(text []byte, err error) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(text[:at[1]], []byte("\n")), slip.cure)
		}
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
