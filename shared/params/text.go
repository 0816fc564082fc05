package params

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Object parses one JSON object, keeping each number's own digits.
func Object(text []byte) (map[string]any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var entries map[string]any
	if err := decoder.Decode(&entries); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) || entries == nil {
		return nil, errors.New("not a single JSON object")
	}
	return entries, nil
}

var (
	pythonToken    = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b`)
	pythonKeywords = map[string]string{"True": "true", "False": "false", "None": "null"}
)

// pythonToJSON respells the strings and keywords of a Python literal; the rest is JSON already.
func pythonToJSON(literal string) string {
	return pythonToken.ReplaceAllStringFunc(literal, func(token string) string {
		if keyword, ok := pythonKeywords[token]; ok {
			return keyword
		}
		var text strings.Builder
		for rest := token[1 : len(token)-1]; rest != ""; {
			if strings.HasPrefix(rest, `\'`) || strings.HasPrefix(rest, `\"`) {
				rest = rest[1:]
			}
			char, _, tail, err := strconv.UnquoteChar(rest, 0)
			if err != nil { // Python keeps an unknown escape as it is.
				char = rune(rest[0])
				tail = rest[1:]
			}
			text.WriteRune(char)
			rest = tail
		}
		quoted, err := json.Marshal(text.String())
		if err != nil {
			return token
		}
		return string(quoted)
	})
}

// parsePairs reads key=value pairs split by commas or spaces, with quotes and backslashes as Ansible treats them.
func parsePairs(text string) (map[string]any, error) {
	var pairs []string
	var pair strings.Builder
	var quote rune
	escaped := false
	for _, char := range text + " " {
		switch {
		case escaped:
			escaped = false
			pair.WriteRune(char)
		case char == '\\':
			escaped = true
		case quote == 0 && (char == '\'' || char == '"'):
			quote = char
		case quote != 0 && char == quote:
			quote = 0
		case quote == 0 && (char == ',' || char == ' '):
			if pair.Len() > 0 {
				pairs = append(pairs, pair.String())
			}
			pair.Reset()
		default:
			pair.WriteRune(char)
		}
	}
	if quote != 0 || pair.Len() > 0 {
		return nil, errors.New("the text ends inside a quote or after a backslash; write it as a YAML mapping")
	}
	entries := map[string]any{}
	for i, pair := range pairs {
		key, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, fmt.Errorf("item %d of the text is not key=value; write it as a YAML mapping", i+1)
		}
		entries[key] = value
	}
	return entries, nil
}
