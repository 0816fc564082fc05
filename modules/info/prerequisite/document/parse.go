package document

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

const quoteRanges = `put a range in quotes, as in version: ">=1.30", since YAML gives >, ! and * meanings of its own`

var unquotedRange = regexp.MustCompile(`version:[ \t]+[>!*]`)

// Parse reads a document from a file's bytes, YAML or JSON. Its error lists every fault, each with its path.
func Parse(raw []byte) (*Document, error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	root, err := textfile.Document(text)
	switch {
	case err != nil && unquotedRange.Match(text):
		return nil, fmt.Errorf("%w; %s", err, quoteRanges)
	case err != nil:
		return nil, err
	case root == nil:
		return nil, errors.New("it is empty; a document has apiVersion, kind, metadata and requires")
	}
	return decode(root)
}

func decode(root *yaml.Node) (*Document, error) {
	var document Document
	var reader parser
	reader.value("", key{}, root, reflect.ValueOf(&document).Elem())
	switch len(reader.faults) {
	case 0:
		return &document, nil
	case 1:
		return nil, errors.New(reader.faults[0])
	}
	return nil, fmt.Errorf("%d faults:\n- %s", len(reader.faults), strings.Join(reader.faults, "\n- "))
}

// parser fills the document's types from YAML nodes, which keep each value's spelling and line.
type parser struct {
	faults []string
}

func (p *parser) fault(path string, node *yaml.Node, format string, args ...any) {
	if path == "" {
		path = "the document"
	}
	if node.Line > 0 {
		path = fmt.Sprintf("%s (line %d)", path, node.Line)
	}
	p.faults = append(p.faults, path+": "+fmt.Sprintf(format, args...))
}

func (p *parser) value(path string, rules key, node *yaml.Node, target reflect.Value) {
	node = resolved(node)
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		p.value(path, rules, node, target.Elem())
	case reflect.Struct:
		p.mapping(path, node, target)
	case reflect.Slice:
		p.list(path, rules, node, target)
	case reflect.String:
		p.text(path, rules, node, target)
	case reflect.Bool:
		// YAML 1.1's yes and no are booleans to Ansible, and Decode takes them as such too.
		if quoted(node) || isNull(node) || node.Decode(target.Addr().Interface()) != nil {
			p.fault(path, node, "must be true or false, without quotes")
		}
	default:
		p.number(path, rules, node, target)
	}
}

func (p *parser) mapping(path string, node *yaml.Node, target reflect.Value) {
	// A section with nothing under it is an empty one.
	if node.Kind != yaml.MappingNode && !isNull(node) {
		p.fault(path, node, "must be a mapping of keys to values")
		return
	}
	keys := keysOf(target.Type())
	given := map[string]bool{}
	for _, entry := range p.entries(path, node) {
		name := entry.key.Value
		at := slices.IndexFunc(keys, func(candidate key) bool { return candidate.name == name })
		if at < 0 {
			p.fault(join(path, name), entry.key, "%s", explainUnknown(path, name, entry.value, keys))
			continue
		}
		given[name] = true
		p.value(join(path, name), keys[at], entry.value, target.Field(at))
	}
	for _, wanted := range keys {
		if wanted.required && !given[wanted.name] {
			p.fault(join(path, wanted.name), node, "is required")
		}
	}
	switch pair, found := exclusions[target.Type()]; {
	case found && given[pair.first] && given[pair.second]:
		p.fault(path, node, "has both %s and %s; keep one, as %s", pair.first, pair.second, pair.reason)
	case pair.oneRequired && !given[pair.first] && !given[pair.second]:
		p.fault(path, node, "needs %s or %s", pair.first, pair.second)
	}
}

type entry struct{ key, value *yaml.Node }

// entries lists a mapping's own entries, then those that its merge keys add.
func (p *parser) entries(path string, node *yaml.Node) []entry {
	var own, merged []entry
	seen := map[string]bool{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		next := entry{resolved(node.Content[i]), resolved(node.Content[i+1])}
		switch {
		case next.key.ShortTag() == "!!merge":
			merged = append(merged, p.merge(path, next.value)...)
		case seen[next.key.Value]:
			p.fault(join(path, next.key.Value), next.key, "is there twice; keep one")
		default:
			seen[next.key.Value] = true
			own = append(own, next)
		}
	}
	for _, next := range merged {
		if !seen[next.key.Value] {
			seen[next.key.Value] = true
			own = append(own, next)
		}
	}
	return own
}

func (p *parser) merge(path string, source *yaml.Node) []entry {
	if source.Kind == yaml.MappingNode {
		return p.entries(path, source)
	}
	if source.Kind != yaml.SequenceNode {
		p.fault(join(path, "<<"), source, "must refer to a mapping")
	}
	var merged []entry
	for _, item := range source.Content {
		merged = append(merged, p.merge(path, resolved(item))...)
	}
	return merged
}

func (p *parser) list(path string, rules key, node *yaml.Node, target reflect.Value) {
	switch {
	case node.Kind != yaml.SequenceNode && !isNull(node):
		p.fault(path, node, "must be a list")
	case len(node.Content) < rules.minimum:
		p.fault(path, node, "must not be empty")
	case len(node.Content) > 0:
		target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			p.value(fmt.Sprintf("%s[%d]", path, i), rules, item, target.Index(i))
		}
	}
}

func (p *parser) text(path string, rules key, node *yaml.Node, target reflect.Value) {
	goType, tag := target.Type(), node.ShortTag()
	isVersion := goType == rangeType || goType == versionType
	isNumber := tag == "!!int" || tag == "!!float"
	blank := isNull(node) || strings.TrimSpace(node.Value) == ""
	switch {
	case node.Kind != yaml.ScalarNode:
		p.fault(path, node, "must be text, not a list or a mapping")
	case !strings.HasPrefix(tag, "!!"), goType == rangeType && blank && node.Style&yaml.FoldedStyle != 0:
		p.fault(path, node, "%s", quoteRanges)
	case blank && goType == proseType:
	case blank:
		p.fault(path, node, "must not be empty")
	case isVersion && tag == "!!float" && node.Line == 0:
		p.fault(path, node, "is the number %s, which may have lost a trailing zero on its way here; put it in quotes",
			node.Value)
	case tag == "!!bool", isNumber && !isVersion:
		p.fault(path, node, "must be text; put %s in quotes", node.Value)
	case len(rules.choices) > 0 && !slices.Contains(rules.choices, node.Value):
		p.fault(path, node, "is %q, and must be %s", node.Value, strings.Join(rules.choices, " or "))
	default:
		target.SetString(strings.TrimSpace(node.Value))
		if wanted, isRange := reflect.TypeAssert[versions.Range](target); isRange {
			if err := wanted.Validate(); err != nil {
				p.fault(path, node, "%v", err)
			}
		}
	}
}

func (p *parser) number(path string, rules key, node *yaml.Node, target reflect.Value) {
	number, err := params.Int(node.Value)
	switch tag := node.ShortTag(); {
	case err != nil || (tag != "!!int" && tag != "!!float"):
		p.fault(path, node, "must be a whole number, without quotes")
	case rules.minimum > 0 && number < rules.minimum:
		p.fault(path, node, "must be %d or more", rules.minimum)
	default:
		target.SetInt(int64(number))
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

func quoted(node *yaml.Node) bool {
	return node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
