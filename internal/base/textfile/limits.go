package textfile

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// MaxDepth is the deepest nesting allowed in YAML.
	MaxDepth = 200
	// MaxNodes is the most values that a YAML text may hold once its aliases are expanded.
	MaxNodes = 2_000_000

	// maxTokens bounds what is in memory at once. A key with its value is four tokens.
	maxTokens      = 1_000_000
	maxAliasValues = 100_000
	maxAliasBytes  = 4 << 20
)

// ErrLimit marks the refusal of YAML that is past a limit, as opposed to YAML that is not valid.
var ErrLimit = errors.New("past the limit")

// Limits are further bounds, for YAML that goes on to a parser which needs them. A zero field is no bound.
type Limits struct {
	// Values counts keys, values and lines of comment, with aliases expanded.
	Values int
	// Keys is the most in one mapping, and also the most documents and the most blank values.
	Keys int
	// PathBytes is the length of the dotted paths of all the values together.
	PathBytes int
}

// Check refuses YAML or JSON that is not valid, or that is past these limits or those of all YAML.
func (l Limits) Check(text []byte) error {
	return l.parse(text, false, func(*yaml.Node) error { return nil })
}

// Bounded refuses YAML that is past the limits of all YAML. It leaves syntax to the library that reads the text next.
func Bounded(text []byte) error {
	if err := (Limits{}).Check(text); errors.Is(err, ErrLimit) {
		return err
	}
	return nil
}

// meter adds up what a text holds once its aliases are expanded, and stops at the first limit.
type meter struct {
	Limits

	documents, values, blanks, pathBytes int
	aliasValues, aliasBytes              int
}

func (m *meter) document(node *yaml.Node) error {
	if m.documents++; past(m.documents, m.Keys) {
		return fmt.Errorf("the YAML is %w of %d documents; keep fewer in one file", ErrLimit, m.Keys)
	}
	return m.measure(node, 0, 0, false)
}

func (m *meter) measure(node *yaml.Node, depth, path int, aliased bool) error {
	m.values += 1 + strings.Count(node.HeadComment, "\n") + strings.Count(node.FootComment, "\n")
	m.pathBytes += path
	if node.Tag == "!!null" && node.Value == "" {
		m.blanks++
	}
	if aliased {
		m.aliasValues++
		m.aliasBytes += len(node.Value)
	}
	if err := m.refusal(node, depth); err != nil {
		return err
	}
	if node.Alias != nil {
		return m.measure(node.Alias, depth+1, path, true)
	}
	for i, child := range node.Content {
		step := len("[0]")
		if node.Kind == yaml.MappingNode {
			step = len(".") + len(resolved(node.Content[i-i%2]).Value)
		}
		if err := m.measure(child, depth+1, path+step, aliased); err != nil {
			return err
		}
	}
	return nil
}

func (m *meter) refusal(node *yaml.Node, depth int) error {
	const values = "keys and values, once its aliases are expanded"
	const aliases = "once its aliases are expanded, " +
		"the YAML is %w of %d %s that they may add; repeat less through aliases"
	switch {
	case depth > MaxDepth:
		return fmt.Errorf("line %d is nested deeper than allowed, %w of %d levels, or an alias refers to itself",
			node.Line, ErrLimit, MaxDepth)
	case m.aliasBytes > maxAliasBytes:
		return fmt.Errorf(aliases, ErrLimit, maxAliasBytes>>20, "MiB")
	case m.aliasValues > maxAliasValues:
		return fmt.Errorf(aliases, ErrLimit, maxAliasValues, "values")
	case node.Kind == yaml.MappingNode && past(len(node.Content)/2, m.Keys):
		return fmt.Errorf("the mapping at line %d is %w of %d keys; group them in smaller mappings",
			node.Line, ErrLimit, m.Keys)
	case past(m.values, m.Values):
		return tooMany(m.Values, values)
	case m.values > MaxNodes:
		return tooMany(MaxNodes, values)
	case past(m.blanks, m.Keys):
		return fmt.Errorf("the YAML is %w of %d blank values; write null for them", ErrLimit, m.Keys)
	case past(m.pathBytes, m.PathBytes):
		return fmt.Errorf("the paths of the YAML's values are together %w of %d MiB; use shorter keys, or less nesting",
			ErrLimit, m.PathBytes>>20)
	}
	return nil
}

func past(count, limit int) bool {
	return limit > 0 && count > limit
}

func tooMany(limit int, what string) error {
	return fmt.Errorf("the YAML is %w of %d %s; move bulk data to files of its own", ErrLimit, limit, what)
}

// tokenLimiter stops a decoder partway. The decoder returns only whole documents, and one of 32 MiB can take 3 GB.
// It does not export its counts, so they are read by reflection, which library_test.go holds to the library.
type tokenLimiter struct {
	text    io.Reader
	decoder *yaml.Decoder
	// released counts the tokens of the documents that are no longer in memory.
	released int
}

func (t *tokenLimiter) Read(p []byte) (int, error) {
	if err := t.refusal(); err != nil {
		return 0, err
	}
	return t.text.Read(p)
}

func (t *tokenLimiter) refusal() error {
	if t.tokens()-t.released > maxTokens {
		return tooMany(maxTokens, "tokens, of which a key with its value has four")
	}
	return nil
}

func (t *tokenLimiter) tokens() int {
	scanner := reflect.ValueOf(t.decoder).Elem().FieldByName("parser").Elem().FieldByName("parser")
	return int(scanner.FieldByName("tokens_parsed").Int()) + scanner.FieldByName("comments").Len()
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}
