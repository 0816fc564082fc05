package source

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"unicode"

	"github.com/zarf-dev/zarf/src/pkg/packager/layout"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// zarfLimits suit zarf's parser. Its time grows with the square of a mapping's keys, of a file's documents and of its
// empty values, and it keeps the whole path of each value.
var zarfLimits = textfile.Limits{Values: 100_000, Keys: 10_000, PathBytes: 32 * mebibyte}

// checkYAML keeps zarf's parsers, which have no limits, from metadata that would exhaust them.
func checkYAML(files map[string][]byte) error {
	for _, name := range []string{layout.ZarfYAML, layout.ValuesYAML} {
		err := zarfLimits.Check(files[name])
		if err != nil && !errors.Is(err, textfile.ErrLimit) {
			err = zarfLimits.Check(withPlainBlocks(files[name]))
		}
		if err != nil {
			return refusal{fmt.Errorf("%s: %w", name, err)}
		}
	}
	if err := textfile.Bounded(files[layout.ValuesSchema]); err != nil {
		return refusal{fmt.Errorf("%s: %w", layout.ValuesSchema, err)}
	}
	return nil
}

// blockHeader matches a line that starts a block scalar, up to its indicator.
// The groups are the indentation of a key or a list item.
var blockHeader = regexp.MustCompile(`^(?:( *(?:- )*)[^\s#][^#]*: |( *(?:- )*)- )[|>]`)

// withPlainBlocks returns a text of the same structure, for measuring. zarf writes and reads control characters,
// tabs, unquoted indicators and unevenly indented block scalars that YAML does not allow.
func withPlainBlocks(text []byte) []byte {
	text = bytes.Map(func(char rune) rune {
		switch {
		case char == '\r', char == '\n':
			return '\n'
		case char == '\t':
			return ' '
		case char > unicode.MaxASCII, unicode.IsControl(char), char == '?', char == '%':
			return '_'
		}
		return char
	}, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	var plain []byte
	parent := -1
	for line := range bytes.Lines(text) {
		content := bytes.TrimLeft(line, " ")
		switch indent := len(line) - len(content); {
		case len(bytes.TrimSpace(content)) == 0:
			line = []byte("\n")
		case parent >= 0 && indent > parent:
			line = append(bytes.Repeat([]byte(" "), parent+1), content...)
		default:
			parent = -1
			if header := blockHeader.FindSubmatch(line); header != nil &&
				len(bytes.Trim(line[len(header[0]):], "+-123456789 \n")) == 0 {
				parent = len(header[1]) + len(header[2])
				line = fmt.Appendf(nil, "%s\n", header[0])
			}
		}
		plain = append(plain, line...)
	}
	return plain
}
