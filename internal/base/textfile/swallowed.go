package textfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// ErrSwallowed marks the refusal of valid YAML in which a value that lacks quotes would be lost, whole or in part.
var ErrSwallowed = errors.New("put the value in quotes")

// standardTags are those that YAML itself defines. The parsers that we feed drop any other.
var standardTags = []string{
	"!!str", "!!int", "!!float", "!!bool", "!!null", "!!binary", "!!timestamp",
	"!!map", "!!seq", "!!set", "!!omap", "!!pairs", "!!merge",
}

// The parser keeps no trace of these, so they are matched against the text where a node starts.
var (
	loneTag = regexp.MustCompile(`^!(\s|$|[,\]}])`)
	// gluedAnchor ends at a symbol, where the value then starts.
	gluedAnchor = regexp.MustCompile(`^&[\w-]+[?:]\S`)
	// gluedComment has no space after its #, as a password would have none.
	gluedComment = regexp.MustCompile(`^[ \t]+#+([^#\s]\S*)`)
)

var passwordKey = regexp.MustCompile(`(?i)(pass(word|wd|phrase)?|pwd|secret|token|key)$`)

// mayBePassword tells one from a value that was commented out, as in "tag: #latest".
func mayBePassword(key, word string) bool {
	const longestQuantity = 7
	isQuantity := len(word) <= longestQuantity && unicode.IsDigit(rune(word[0]))
	isMixed := strings.ContainsFunc(word, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower) &&
		strings.ContainsFunc(word, unicode.IsDigit)
	return passwordKey.MatchString(key) || (isMixed && !isQuantity)
}

// Intact refuses a text that a person wrote, if YAML would take a value in it for a tag, an anchor or a comment.
// It leaves syntax and limits to others. Its error never quotes the text, which may be a password.
func Intact(text []byte) error {
	if json.Valid(text) {
		return nil
	}
	source := &cursor{rest: text, line: 1, column: 1}
	err := Limits{}.parse(text, false, func(root *yaml.Node) error {
		aliased := Aliased(root)
		key := ""
		return walk(root, func(node *yaml.Node) error {
			if loss := swallowed(key, node, source.at(node), aliased[node]); loss != "" {
				return Swallowed(node, loss)
			}
			key = node.Value
			return nil
		})
	})
	if errors.Is(err, ErrSwallowed) {
		return err
	}
	return nil
}

// Swallowed is the error for a node whose text YAML does not keep. loss says why, after the word "value".
func Swallowed(node *yaml.Node, loss string) error {
	return fmt.Errorf("line %d: a value %s; if it is text, %w", node.Line, loss, ErrSwallowed)
}

func swallowed(key string, node *yaml.Node, source []byte, isAliased bool) string {
	isScalar := node.Kind == yaml.ScalarNode
	isBlank := isScalar && node.Value == "" && node.Style == 0
	comment := gluedComment.FindSubmatch(source)
	switch {
	case node.Tag == "!vault":
		return "is tagged !vault, which Ansible decrypts only in its own variables, so give it in the task"
	case node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, node.Tag),
		isScalar && loneTag.Match(source):
		return "starts with !, which makes its first word a YAML tag that would be dropped"
	case isScalar && node.Anchor != "" && !isAliased && (isBlank || gluedAnchor.Match(source)):
		return "starts with &, which makes its first word a YAML anchor that would be dropped"
	case isBlank && comment != nil && mayBePassword(key, string(comment[1])):
		return "starts with #, which makes it a comment (a real one takes a space after the #)"
	}
	return ""
}

// Aliased holds the nodes of a document to which an alias refers.
func Aliased(root *yaml.Node) map[*yaml.Node]bool {
	aliased := map[*yaml.Node]bool{}
	_ = walk(root, func(node *yaml.Node) error {
		if node.Alias != nil {
			aliased[node.Alias] = true
		}
		return nil
	})
	return aliased
}

// walk goes in the order of the text, and follows no alias.
func walk(node *yaml.Node, visit func(*yaml.Node) error) error {
	if err := visit(node); err != nil {
		return err
	}
	for _, child := range node.Content {
		if err := walk(child, visit); err != nil {
			return err
		}
	}
	return nil
}

// cursor moves forwards through a text from Decode, and counts lines and columns as the parser does.
type cursor struct {
	rest         []byte
	line, column int
}

// at returns the text from a node's start, or nothing if the cursor has passed that.
func (c *cursor) at(node *yaml.Node) []byte {
	for len(c.rest) > 0 && (c.line < node.Line || (c.line == node.Line && c.column < node.Column)) {
		char, size := utf8.DecodeRune(c.rest)
		c.rest = c.rest[size:]
		c.column++
		if char == '\n' || char == '\u0085' || char == '\u2028' || char == '\u2029' {
			c.line++
			c.column = 1
		}
	}
	if c.line != node.Line || c.column != node.Column {
		return nil
	}
	return c.rest
}
