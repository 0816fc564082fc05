// Package fieldpath names the fields of Kubernetes objects as receipts record the sensitive ones.
package fieldpath

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// The fields that say which object this is, or hold those that do.
const (
	Root     = "/"
	Metadata = "/metadata"
	Name     = "/metadata/name"
)

// AnyName stands for a name that is secret, or not known until an action has run.
const AnyName = "*"

// ObjectKey leaves out the namespace, which a manifest may not state: to mask a namesake's field does no harm.
func ObjectKey(kind, group, name string) string {
	return strings.TrimSuffix(kind+"."+group, ".") + "/" + name
}

// IsData reports whether a field of a Secret is among its values.
func IsData(field string) bool {
	return strings.HasPrefix(field, "/data") || strings.HasPrefix(field, "/stringData")
}

// Node is a value within an object.
type Node struct {
	// Field survives the reordering of lists: an item is known by its name if it has one, and otherwise is "*".
	Field string
	// Key is the value's key in a mapping, or its name in a list.
	Key    string
	Value  any
	Parent *Node
	Set    func(any)
}

// Walk visits the values in an object, and goes below those for which visit returns true.
func Walk(object map[string]any, visit func(Node) bool) {
	(&Node{Field: Root, Value: object}).walk(visit)
}

func (n *Node) walk(visit func(Node) bool) {
	enter := func(segment, key string, value any, set func(any)) {
		field := n.Field + "/" + segment
		if n.Parent == nil {
			field = Root + segment
		}
		if child := (Node{Field: field, Key: key, Value: value, Parent: n, Set: set}); visit(child) {
			child.walk(visit)
		}
	}
	switch value := n.Value.(type) {
	case map[string]any:
		for key, child := range value {
			enter(key, key, child, func(masked any) { value[key] = masked })
		}
	case []any:
		for i, item := range value {
			segment := "*"
			entries, _ := item.(map[string]any)
			name, isNamed := entries["name"].(string)
			if isNamed {
				segment = "name=" + name
			}
			enter(segment, name, item, func(masked any) { value[i] = masked })
		}
	}
}

// Leaves lists the scalars of an object. A mapping or a list at one of the whole fields counts as one leaf.
func Leaves(object map[string]any, whole []string) []Node {
	var leaves []Node
	Walk(object, func(node Node) bool {
		isLeaf := node.IsScalar() || (node.Value != nil && node.Field != Metadata && slices.Contains(whole, node.Field))
		if isLeaf {
			leaves = append(leaves, node)
		}
		return !isLeaf
	})
	return leaves
}

// IsScalar reports whether the value is text, a number or a boolean.
func (n Node) IsScalar() bool {
	switch n.Value.(type) {
	case nil, map[string]any, []any:
		return false
	}
	return true
}

// Identifies reports whether the node says which object or item this is, rather than what it holds.
func (n Node) Identifies() bool {
	return slices.Contains([]string{"/apiVersion", "/kind", Name, "/metadata/namespace"}, n.Field) ||
		(n.Key == "name" && strings.HasSuffix(n.Field, fmt.Sprintf("/name=%v/name", n.Value)))
}

// LooksSecret reports whether the node is a secret on its face:
// by its own name, as a private key, or as an address with a password.
func (n Node) LooksSecret() bool {
	mapping, _ := n.Parent.Value.(map[string]any)
	text, _ := n.Value.(string)
	return redact.IsSecretField(n.Parent.Key, mapping, n.Key) ||
		redact.IsSecret("", text) || len(redact.AddressPasswords(text)) > 0
}

// Holds reports whether one of the secrets is in the node's value.
func (n Node) Holds(secrets *redact.Set) bool {
	return slices.ContainsFunc(redact.Spellings(n.Value), secrets.Contains)
}

// Values holds the values at each field.
type Values map[string][]any

// Index groups nodes by their fields.
func Index(nodes []Node) Values {
	values := Values{}
	for _, node := range nodes {
		values[node.Field] = append(values[node.Field], node.Value)
	}
	return values
}

// Has reports whether the node's value is among those at its field.
func (v Values) Has(node Node) bool {
	return slices.ContainsFunc(v[node.Field], func(value any) bool { return reflect.DeepEqual(value, node.Value) })
}
