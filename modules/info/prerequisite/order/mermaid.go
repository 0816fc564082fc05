package order

import (
	"fmt"
	"strings"
	"unicode"
)

// Mermaid draws the plan as a flowchart.
// Arrows run from a provider to what needs it, dotted from one that is only on the cluster.
func (p Plan) Mermaid() string {
	var text strings.Builder
	text.WriteString("flowchart TD\n")
	// Names cannot serve as identifiers: some, such as "end", are Mermaid's own words.
	ids := map[string]string{}
	declare := func(name, shape, label string) {
		ids[name] = fmt.Sprintf("p%d", len(ids)+1)
		fmt.Fprintf(&text, "  %s"+shape+"\n", ids[name], quote(label))
	}
	for i, candidate := range p.Order {
		declare(candidate.Name, "[%s]",
			strings.TrimSpace(fmt.Sprintf("%d: %s %s", i+1, candidate.Name, candidate.Version)))
	}
	for _, edge := range p.Edges {
		if ids[edge.Provider] == "" {
			declare(edge.Provider, "([%s])", edge.Provider+" (deployed)")
		}
	}
	for _, edge := range p.Edges {
		arrow := "-->"
		if edge.External {
			arrow = "-.->"
		}
		if edge.Label != "" {
			arrow += "|" + quote(edge.Label) + "|"
		}
		fmt.Fprintf(&text, "  %s %s %s\n", ids[edge.Provider], arrow, ids[edge.Dependent])
	}
	return text.String()
}

// quote writes as entities whatever Mermaid could take for syntax, HTML or Markdown.
func quote(label string) string {
	var text strings.Builder
	for _, character := range label {
		if unicode.IsLetter(character) || unicode.IsDigit(character) || strings.ContainsRune(" .-+:()/", character) {
			text.WriteRune(character)
		} else {
			fmt.Fprintf(&text, "#%d;", character)
		}
	}
	return `"` + text.String() + `"`
}
