package inputs

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/value"
	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// readValuesFile reads a file as zarf would, once it is clean text within our limits.
func readValuesFile(path string, sensitive []string) (value.Values, []misreadNumber, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, nil, err
	}
	var numbers []misreadNumber
	values, err := parseValues(text, sensitive, func(line int, spelling string) {
		numbers = append(numbers, misreadNumber{place: fmt.Sprintf("%s, line %d", path, line), spelling: spelling})
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, numbers, nil
}

func parseValues(text []byte, sensitive []string, onMisread func(line int, spelling string)) (value.Values, error) {
	root, err := textfile.Document(text)
	if err != nil || root == nil {
		return value.Values{}, err
	}
	if root.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected a mapping of keys to values", root.Line)
	}
	// This refuses a repeated key.
	if _, err := textfile.Plain(root); err != nil {
		return nil, err
	}
	secrets := secretScalars{paths: sensitive, aliased: textfile.Aliased(root)}
	if err := secrets.check(root, "", "", false); err != nil {
		return nil, err
	}
	keepVersions(root, "", onMisread)
	parsed, err := textfile.Dialect{Scalar: zarfScalar}.Value(root)
	values, _ := parsed.(map[string]any)
	return values, err
}

var (
	trailingZero = regexp.MustCompile(`^\d+\.\d*0$`)
	versionKey   = regexp.MustCompile(`(?i)(version|tag|release)s?$`)
)

// losesZero is false of 2.0, which is how a whole float is written.
func losesZero(node *yaml.Node) bool {
	return trailingZero.MatchString(node.Value) && !strings.HasSuffix(node.Value, ".0")
}

// keepVersions makes text of an unquoted version such as 1.30, which as a number would be 1.3.
// It reports the other numbers that do not stay as they are written.
func keepVersions(node *yaml.Node, key string, onMisread func(line int, spelling string)) {
	if node.Kind == yaml.ScalarNode && node.ShortTag() == "!!float" && trailingZero.MatchString(node.Value) {
		if versionKey.MatchString(key) {
			node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
		} else if losesZero(node) {
			onMisread(node.Line, node.Value)
		}
	}
	if node.Kind == yaml.ScalarNode && node.Style == 0 && isLongInteger(node.Value) {
		onMisread(node.Line, node.Value)
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode {
			key = node.Content[i-i%2].Value
		}
		keepVersions(child, key, onMisread)
	}
}
