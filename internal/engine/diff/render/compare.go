package render

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
	"github.com/zarf-ansible/zarf-ansible/shared/redact/fieldpath"
)

// shortestPart is the length below which a part of a secret tells little, and matches much.
const shortestPart = 4

// comparison finds what differs between a release and its second render.
type comparison struct {
	// letters are the secrets as lettersOf gives them.
	letters []string
	// known learns what the secrets have become, since errors and results quote that.
	known *redact.Set
}

func newComparison(secrets []string, known *redact.Set) comparison {
	c := comparison{known: known}
	for _, secret := range secrets {
		c.letters = append(c.letters, lettersOf(secret))
	}
	return c
}

func lettersOf(text string) string {
	return strings.ToLower(strings.Join(word.FindAllString(text, -1), ""))
}

// resembles reports whether text is a part of a secret, or holds one, whatever its case and punctuation.
func (c comparison) resembles(text string) bool {
	letters := lettersOf(text)
	return slices.ContainsFunc(c.letters, func(secret string) bool {
		return strings.Contains(secret, letters) || (len(secret) >= shortestPart && strings.Contains(letters, secret))
	})
}

func (c comparison) releases(release, second *kube.Release) []string {
	objects := slices.Concat(release.Objects, release.Hooks, release.Namespaces)
	others := slices.Concat(second.Objects, second.Hooks, second.Namespaces)
	var found []string
	for i, other := range pair(objects, others) {
		ref := kube.RefOf(objects[i])
		name, differing := ref.Name, c.object(objects[i].Object, other.Object)
		switch renamed := other.Object != nil && other.GetName() != name; {
		case renamed && (c.resembles(name) || c.resembles(differingPart(name, other.GetName()))):
			name = fieldpath.AnyName
		case renamed: // As a hook's is, with a random ending. The next deploy will have another.
			differing = slices.DeleteFunc(differing, func(field string) bool { return field == fieldpath.Name })
			name = fieldpath.AnyName
		case HasMarker(name):
			name = fieldpath.AnyName
		}
		for _, field := range differing {
			if ref.IsSecret() && fieldpath.IsData(field) {
				if strings.Count(field, "/") > 1 {
					continue // Never shown in any case.
				}
				field = "/data"
			}
			found = append(found, fieldpath.ObjectKey(ref.Kind, ref.Group, name)+" "+field)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// pair finds the counterpart of each object: its namesake, else the next of its kind that has none, else an empty one.
func pair(objects, others []*unstructured.Unstructured) []unstructured.Unstructured {
	paired := make([]unstructured.Unstructured, len(objects))
	namesakes := map[kube.Ref][]int{}
	for i, object := range objects {
		namesakes[kube.RefOf(object)] = append(namesakes[kube.RefOf(object)], i)
	}
	spare := map[string][]*unstructured.Unstructured{}
	for _, other := range others {
		if ref := kube.RefOf(other); len(namesakes[ref]) > 0 {
			paired[namesakes[ref][0]], namesakes[ref] = *other, namesakes[ref][1:]
		} else {
			spare[ref.Kind] = append(spare[ref.Kind], other)
		}
	}
	for i, object := range objects {
		if kind := object.GetKind(); paired[i].Object == nil && len(spare[kind]) > 0 {
			paired[i], spare[kind] = *spare[kind][0], spare[kind][1:]
		}
	}
	return paired
}

// object lists the fields that differ. It names a whole mapping or list where a secret has become its keys.
func (c comparison) object(object, other map[string]any) []string {
	if reflect.DeepEqual(object, other) {
		return nil
	}
	ours, theirs := everyValue(object), everyValue(other)
	var differing []string
	fieldpath.Walk(object, func(node fieldpath.Node) bool {
		counterparts, isShared := theirs[node.Field]
		_, parentIsShared := theirs[node.Parent.Field]
		switch {
		case !isShared && (parentIsShared || (node.Parent.Parent == nil && other != nil)) && c.isSecretKey(node.Key):
			differing = append(differing, node.Parent.Field)
		case theirs.Has(node):
			return false
		case node.Value == nil:
			differing = append(differing, node.Field)
			return false
		case node.IsScalar() && (isShared || !node.Identifies()):
			differing = append(differing, node.Field)
			c.learn(node.Value, slices.DeleteFunc(slices.Clone(counterparts), func(value any) bool {
				return ours.Has(fieldpath.Node{Field: node.Field, Value: value})
			}))
			return false
		case !node.IsScalar() &&
			slices.ContainsFunc(counterparts, func(value any) bool { return fieldpath.Node{Value: value}.IsScalar() }):
			differing = append(differing, node.Field)
		default:
			return true
		}
		c.learnBelow(node)
		return false
	})
	return differing
}

func everyValue(object map[string]any) fieldpath.Values {
	var nodes []fieldpath.Node
	fieldpath.Walk(object, func(node fieldpath.Node) bool {
		nodes = append(nodes, node)
		return true
	})
	return fieldpath.Index(nodes)
}

// isSecretKey takes a number for one, as YAML may have read it in another base.
func (c comparison) isSecretKey(key string) bool {
	_, err := strconv.ParseFloat(key, 64)
	return key != "" && (err == nil || c.resembles(key))
}

func (c comparison) learnBelow(top fieldpath.Node) {
	fieldpath.Walk(map[string]any{top.Key: top.Value}, func(node fieldpath.Node) bool {
		if node.Parent.Parent != nil || c.isSecretKey(node.Key) {
			c.learn(node.Key, nil)
		}
		if node.IsScalar() {
			c.learn(node.Value, nil)
		}
		return true
	})
}

// learn makes a secret of the part of a value that its counterpart lacks.
func (c comparison) learn(value any, counterparts []any) {
	other := ""
	if len(counterparts) > 0 {
		other = fmt.Sprint(counterparts[0])
	}
	for _, spelling := range redact.Spellings(value) {
		for line := range strings.Lines(differingPart(spelling, other)) {
			line = strings.TrimSpace(line)
			isDerived := (other != "" && !strings.Contains(other, line)) || (lettersOf(line) != "" && c.resembles(line))
			if len(line) >= shortestPart && isDerived && !c.known.Contains(line) {
				c.known.AddUnlessWord(line)
			}
		}
	}
}

// differingPart is text without the words that other also starts and ends with.
func differingPart(text, other string) string {
	start, end := 0, len(text)
	words := word.FindAllStringIndex(text, -1)
	for _, at := range words {
		start = at[0]
		if !strings.HasPrefix(other, text[:min(at[1]+1, len(text))]) {
			break
		}
	}
	for _, at := range slices.Backward(words) {
		end = at[1]
		if at[0] <= start || !strings.HasSuffix(other, text[at[0]-1:]) {
			break
		}
	}
	return text[start:end]
}
