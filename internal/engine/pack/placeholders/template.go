package placeholders

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/template"
)

// AddTemplate adds the fields that one of zarf's Go templates reads.
func (s *Set) AddTemplate(text string) {
	tree := parse.New("template")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", map[string]*parse.Tree{}); err != nil {
		s.addField() // It may parse once its placeholders are filled in.
		return
	}
	s.walk(tree.Root, true)
}

func (s *Set) addField(path ...string) {
	if !slices.ContainsFunc(s.fields, func(known []string) bool { return slices.Equal(known, path) }) {
		s.fields = append(s.fields, path)
	}
}

// walk follows only what starts at the root. Whatever is handed to with, range, a variable or a defined template
// counts as read whole, so what is then done with it does not matter.
func (s *Set) walk(node parse.Node, dotIsRoot bool) {
	if path, isRooted := pathOf(node, dotIsRoot); isRooted {
		s.addField(path...)
		return
	}
	switch node := node.(type) {
	case *parse.ListNode:
		for i := 0; node != nil && i < len(node.Nodes); i++ {
			s.walk(node.Nodes[i], dotIsRoot)
		}
	case *parse.PipeNode:
		for i := 0; node != nil && i < len(node.Cmds); i++ {
			s.walkCommand(node.Cmds[i].Args, dotIsRoot)
		}
	case *parse.ActionNode:
		s.walk(node.Pipe, dotIsRoot)
	case *parse.TemplateNode:
		s.walk(node.Pipe, dotIsRoot)
	case *parse.ChainNode:
		s.walk(node.Node, dotIsRoot)
	case *parse.IfNode:
		s.walkBranch(node.BranchNode, dotIsRoot, dotIsRoot)
	case *parse.WithNode:
		s.walkBranch(node.BranchNode, dotIsRoot, false)
	case *parse.RangeNode:
		s.walkBranch(node.BranchNode, dotIsRoot, false)
	}
}

func (s *Set) walkBranch(branch parse.BranchNode, outside, inside bool) {
	s.walk(branch.Pipe, outside)
	s.walk(branch.List, inside)
	s.walk(branch.ElseList, outside)
}

// walkCommand reads `index . "Values" "db"` as .Values.db.
func (s *Set) walkCommand(args []parse.Node, dotIsRoot bool) {
	if function, isCall := args[0].(*parse.IdentifierNode); isCall && function.Ident == "index" && len(args) > 1 {
		if path, isRooted := pathOf(args[1], dotIsRoot); isRooted {
			for args = args[2:]; len(args) > 0; args = args[1:] {
				key, isLiteral := args[0].(*parse.StringNode)
				// zarf fills in a placeholder before it runs the template.
				if !isLiteral || strings.Contains(key.Text, "###") {
					break
				}
				path = append(slices.Clip(path), key.Text)
			}
			s.addField(path...)
		}
	}
	for _, arg := range args {
		s.walk(arg, dotIsRoot)
	}
}

func pathOf(node parse.Node, dotIsRoot bool) (path []string, isRooted bool) {
	switch node := node.(type) {
	case *parse.DotNode:
		return nil, dotIsRoot
	case *parse.FieldNode:
		return node.Ident, dotIsRoot
	case *parse.VariableNode:
		return node.Ident[1:], node.Ident[0] == "$"
	}
	return nil, false
}

// ActionTemplate is the text of an action that zarf runs as a Go template, which is empty for any other.
func ActionTemplate(action v1alpha1.ZarfComponentAction) string {
	switch wait := action.Wait; {
	case !action.ShouldTemplate():
		return ""
	case wait != nil && wait.Cluster != nil:
		return strings.Join([]string{
			wait.Cluster.Kind, wait.Cluster.Name, wait.Cluster.Namespace, wait.Cluster.Condition,
		}, "\n")
	case wait != nil && wait.Network != nil:
		return wait.Network.Protocol + "\n" + wait.Network.Address
	}
	return action.Cmd
}

// RequiredValues lists the values, as paths such as .db.host, without which zarf refuses to run an action.
func RequiredValues(action v1alpha1.ZarfComponentAction) ([]string, error) {
	text := ActionTemplate(action)
	if text == "" {
		return nil, nil
	}
	found, err := template.ReferencedKeys(text)
	var paths []string
	for _, segments := range found.Values {
		paths = append(paths, "."+strings.Join(segments, "."))
	}
	return paths, err
}
