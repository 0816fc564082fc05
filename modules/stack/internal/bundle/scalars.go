package bundle

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/token"
	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// plainOf is textfile.Plain with the numbers of uds-cli's parser, for which 0440 is 288 and 1e3 is text.
func plainOf(node *yaml.Node) (any, error) {
	retypeNumbers(node)
	return textfile.Plain(node)
}

// keptAsNumber matches what uds-cli takes for text by accident: an integer beyond 64 bits, and a round number from a
// values file as `uds create` itself has spelt it.
var keptAsNumber = regexp.MustCompile(`^-?([1-9]\d{18,}|\de[-+]\d\d+)$`)

func retypeNumbers(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			retypeNumbers(child)
		}
	}
	if node.Alias != nil {
		retypeNumbers(node.Alias)
	}
	if node.Kind != yaml.ScalarNode || node.Style != 0 || keptAsNumber.MatchString(node.Value) {
		return
	}
	switch number, tag := token.ToNumber(node.Value), node.ShortTag(); {
	case number != nil:
		node.Tag = "!!float"
		if !json.Valid([]byte(node.Value)) {
			node.Value = fmt.Sprint(number.Value)
		}
	case tag == "!!int", tag == "!!float":
		node.Tag = "!!str"
	}
}

// asHelmSets reads text as --set does once its commas are escaped, which is how uds-cli passes a scalar on: it gets a
// type, a backslash escapes, and braces make a list of one item. Text on which that fails stays as it is.
func asHelmSets(text string) any {
	parsed, err := strvals.Parse("value=" + strings.ReplaceAll(text, ",", `\,`))
	if err != nil || len(parsed) != 1 {
		return text
	}
	return eachScalar(parsed["value"], func(scalar any) any {
		if number, isNumber := scalar.(int64); isNumber {
			return json.Number(strconv.FormatInt(number, 10))
		}
		return scalar
	})
}

// asInJSON reads text as the inside of a JSON string, which is where uds-cli puts a variable in a list or a mapping.
// Text that cannot stand there stays as it is.
func asInJSON(text string) string {
	var unescaped string
	if json.Unmarshal([]byte(`"`+text+`"`), &unescaped) != nil {
		return text
	}
	return unescaped
}
