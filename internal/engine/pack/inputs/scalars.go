package inputs

import (
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// stagedLimits suit zarf's parser, which takes about a kilobyte for each value and keeps its whole path.
// It gets the values as JSON, in which a wide mapping costs it no more than a narrow one.
var stagedLimits = textfile.Limits{Values: 500_000, PathBytes: 64 << 20}

var (
	zarfInteger  = regexp.MustCompile(`^[-+]?(\d+|0x[[:xdigit:]]+|0o\d+|0b\d+)$`)
	zarfFraction = regexp.MustCompile(`^[-+]?\d*\.\d*([eE][-+]?\d+)?$`)
	zarfKeyword  = regexp.MustCompile(
		`^(|~|null|Null|NULL|true|True|TRUE|false|False|FALSE|-?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

// zarfScalar types a scalar as zarf's parser does, for which yes, 1e3 and a date are text.
func zarfScalar(node *yaml.Node) (any, error) {
	switch {
	case node.Style&yaml.TaggedStyle != 0 && node.Tag == "!!binary":
		return strings.Join(strings.Fields(node.Value), ""), nil
	case node.Style&yaml.TaggedStyle != 0, node.Style == 0 && zarfKeyword.MatchString(node.Value):
		return textfile.Tagged(node)
	case node.Style != 0, strings.HasPrefix(node.Value, "_"):
		return node.Value, nil
	}
	digits := strings.ReplaceAll(node.Value, "_", "")
	if unsigned, hasPlus := strings.CutPrefix(digits, "+"); hasPlus {
		digits = strings.TrimPrefix(unsigned, "-")
	}
	switch {
	case zarfFraction.MatchString(digits):
		if number, err := strconv.ParseFloat(digits, 64); err == nil {
			return number, nil
		}
	case zarfInteger.MatchString(digits):
		if number, err := strconv.ParseUint(digits, 0, 64); err == nil {
			return number, nil
		}
		if number, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return number, nil
		}
	}
	return node.Value, nil
}
