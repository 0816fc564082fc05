package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Documents parses YAML or JSON text into the root node of each document that is not empty.
// Nodes keep each scalar's own spelling and line, so an unquoted 1.30 is still "1.30".
func Documents(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	err := Limits{}.parse(text, true, func(root *yaml.Node) error {
		roots = append(roots, root)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return roots, nil
}

// parse passes visit the root of each document that is not empty, once it is known to be within the limits.
// kept says that visit holds on to the nodes.
func (l Limits) parse(text []byte, kept bool, visit func(*yaml.Node) error) error {
	input, total := &tokenLimiter{text: bytes.NewReader(respellJSON(text))}, meter{Limits: l}
	input.decoder = yaml.NewDecoder(input)
	for {
		var document yaml.Node
		if err := input.decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			if refusal := input.refusal(); refusal != nil {
				return refusal
			}
			return explainSyntax(text, err)
		}
		if err := total.document(&document); err != nil {
			return err
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null" {
			if err := visit(document.Content[0]); err != nil {
				return err
			}
		}
		if !kept {
			input.released = input.tokens()
		}
	}
}

// Document is Documents for a text that must be Intact, and hold one document at most.
// It returns nil for an empty text.
func Document(text []byte) (*yaml.Node, error) {
	roots, err := Documents(text)
	if err == nil {
		err = Intact(text)
	}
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
	if !json.Valid(text) {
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

// unknownAnchor matches the one error of the parser's that quotes a value, which may be a password.
var unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)' referenced`)

func explainSyntax(text []byte, err error) error {
	if alias := unknownAnchor.FindStringSubmatch(err.Error()); alias != nil {
		before, _, _ := bytes.Cut(text, []byte("*"+alias[1]))
		return fmt.Errorf("line %d: a value starts with *, "+
			"which makes it an alias of an unknown anchor; put it in quotes if it is text",
			1+bytes.Count(before, []byte("\n")))
	}
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(text); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(text[:at[1]], []byte("\n")), slip.cure)
		}
	}
	if number := lineWithSymbol(text, err); number > 0 {
		return fmt.Errorf("%w (a value in line %d starts with a symbol that YAML reads; "+
			"put it in quotes if it is text)", err, number)
	}
	return err
}

var (
	errorLine     = regexp.MustCompile(`^yaml: line (\d+):`)
	leadingSymbol = regexp.MustCompile("[:-][ \t]+[!&*@%`|>?,\\]}][^\\s+-]")
)

// lineWithSymbol returns the line of a syntax error if a value in it starts with a symbol, and otherwise 0.
// The parser counts some errors' lines from 0, and gives no number for the first.
func lineWithSymbol(text []byte, err error) int {
	named := 0
	if match := errorLine.FindStringSubmatch(err.Error()); match != nil {
		named, _ = strconv.Atoi(match[1])
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if (number == named || number == named+1) && leadingSymbol.Match(line) {
			return number
		}
	}
	return 0
}
