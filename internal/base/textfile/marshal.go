package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Marshal writes what JSON would hold of a value as YAML, laid out as kubectl's is, with sorted keys.
func Marshal(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var data any
	if err := decoder.Decode(&data); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err = errors.Join(encoder.Encode(styled(data)), encoder.Close())
	return text.Bytes(), err
}

// styled fixes the style of the scalars that the encoder would write as something else.
func styled(value any) any {
	switch typed := value.(type) {
	case map[string]any:
		mapping := make(map[any]any, len(typed))
		for key, item := range typed {
			mapping[styled(key)] = styled(item)
		}
		return mapping
	case []any:
		for i, item := range typed {
			typed[i] = styled(item)
		}
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: typed.String()}
	case string:
		if typed == "<<" || strings.Contains(typed, "\n") && strings.TrimLeft(typed, " \t\n\u2028\u2029") != typed {
			return quoted(typed)
		}
	}
	return value
}

type quoted string

func (q quoted) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(q)}, nil
}
