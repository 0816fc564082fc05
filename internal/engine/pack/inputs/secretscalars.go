package inputs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// gluedComment has no space after its #, and so may well be the rest of a password.
var gluedComment = regexp.MustCompile(`^#+[^#\s]`)

// secretScalars refuses a secret that lacks quotes, if YAML would alter it. Other values may be meant that way,
// as a file's mode of 0440 is, and a diff shows what became of them.
type secretScalars struct {
	// paths are those of sensitive_values.
	paths   []string
	aliased map[*yaml.Node]bool
}

// check takes a node's dotted path with and without the places in lists.
func (s secretScalars) check(node *yaml.Node, indexed, plain string, isNamed bool) error {
	if isNamed || slices.Contains(s.paths, indexed) || slices.Contains(s.paths, plain) {
		if loss := s.loss(node); loss != "" {
			return textfile.Swallowed(node, "is a secret, and "+loss)
		}
	}
	below := func(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	for i, child := range node.Content {
		var err error
		if node.Kind == yaml.SequenceNode {
			err = s.check(child, below(indexed, strconv.Itoa(i)), plain, isNamed)
		} else if i%2 == 1 {
			key := node.Content[i-1].Value
			err = s.check(child, below(indexed, key), below(plain, key), namesSecret(node, key))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// namesSecret also knows the value in {name: DB_PASSWORD, value: ...}.
func namesSecret(mapping *yaml.Node, key string) bool {
	entries := map[string]any{}
	for i := 0; key == "value" && i < len(mapping.Content); i += 2 {
		entries[mapping.Content[i].Value] = mapping.Content[i+1].Value
	}
	return redact.IsSecretEntry("", entries, key)
}

func (s secretScalars) loss(node *yaml.Node) string {
	if node.Kind == yaml.MappingNode && node.Style == yaml.FlowStyle && len(node.Content) == 2 &&
		node.Content[1].Value == "" && node.Content[1].Tag == "!!null" {
		return "its braces make it a mapping"
	}
	if node.Kind != yaml.ScalarNode || node.Style != 0 || node.Value == "" || redact.IsSwitch(node.Value) {
		return ""
	}
	read, _ := zarfScalar(node)
	switch {
	case node.Anchor != "" && !s.aliased[node]:
		return "starts with &, which makes its first word a YAML anchor that would be dropped"
	case gluedComment.MatchString(node.LineComment):
		return "would end at its #, which starts a comment (a real one takes a space after the #)"
	case losesZero(node): // That gets a warning, as any value does.
	case read != nil && fmt.Sprint(read) != node.Value:
		return "would be read as a number that is spelt otherwise"
	}
	return ""
}
