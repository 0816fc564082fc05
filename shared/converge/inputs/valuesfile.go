package inputs

import (
	"fmt"
	"regexp"
	"strings"

	goccy "github.com/goccy/go-yaml"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/textfile"
)

// readValuesFile reads a file with zarf's own YAML parser, once it is clean text within our limits.
func readValuesFile(task *module.Task, path string) (value.Values, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	values, err := parseValues(text, func(line int, spelling string) {
		task.Warn("%s, line %d: %s is read as a number, which drops its last zero; put it in quotes if it is text", path, line, spelling)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

func parseValues(text []byte, onLostZero func(line int, spelling string)) (value.Values, error) {
	if _, err := textfile.Mapping(text); err != nil {
		return nil, err
	}
	root, err := textfile.Document(text)
	if err != nil || root == nil {
		return value.Values{}, err
	}
	keepVersions(root, "", onLostZero)
	// Writing the document out again drops the empty ones around it, of which zarf would read only the first.
	clean, err := yaml.Marshal(root)
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	if err := goccy.UnmarshalWithOptions(clean, &values, goccy.AllowDuplicateMapKey()); err != nil {
		// Without its excerpt of the source, which may hold secrets.
		return nil, fmt.Errorf("zarf cannot read it: %s", goccy.FormatError(err, false, false))
	}
	return values, nil
}

var (
	trailingZero = regexp.MustCompile(`^\d+\.\d*0$`)
	versionKey   = regexp.MustCompile(`(?i)(version|tag|release)s?$`)
)

// keepVersions makes text of an unquoted version such as 1.30, which as a number would be 1.3.
func keepVersions(node *yaml.Node, key string, onLostZero func(line int, spelling string)) {
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	if node.ShortTag() == "!!merge" {
		node.Tag = "" // The encoder would write the tag out.
	}
	if node.Kind == yaml.ScalarNode && node.ShortTag() == "!!float" && trailingZero.MatchString(node.Value) {
		if versionKey.MatchString(key) {
			node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
		} else if !strings.HasSuffix(node.Value, ".0") {
			onLostZero(node.Line, node.Value)
		}
	}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		node.Style = yaml.DoubleQuotedStyle // The one style that both parsers read alike, whatever the text.
	}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode {
			key = node.Content[i-i%2].Value
		}
		keepVersions(child, key, onLostZero)
	}
}
