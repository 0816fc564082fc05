// Package manual checks the documentation: its links, the pages that code names, and the length of the guides.
package manual

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/russross/blackfriday/v2"
)

// page is what a Markdown file links to, and the anchors that it offers.
type page struct {
	links   []string
	anchors map[string]bool
}

func parse(text []byte) page {
	parsed := page{anchors: map[string]bool{}}
	document := blackfriday.New(blackfriday.WithExtensions(
		blackfriday.FencedCode | blackfriday.NoIntraEmphasis | blackfriday.SpaceHeadings)).Parse(text)
	document.Walk(func(node *blackfriday.Node, entering bool) blackfriday.WalkStatus {
		switch {
		case !entering:
		case node.Type == blackfriday.Link, node.Type == blackfriday.Image:
			parsed.links = append(parsed.links, string(node.Destination))
		case node.Type == blackfriday.Heading:
			parsed.addAnchor(node)
		}
		return blackfriday.GoToNext
	})
	return parsed
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// addAnchor names a heading as GitHub does, which numbers those that repeat.
func (p page) addAnchor(heading *blackfriday.Node) {
	var title strings.Builder
	heading.Walk(func(node *blackfriday.Node, _ bool) blackfriday.WalkStatus {
		title.Write(node.Literal)
		return blackfriday.GoToNext
	})
	first := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title.String()), ""), " ", "-")
	anchor := first
	for repeat := 1; p.anchors[anchor]; repeat++ {
		anchor = fmt.Sprintf("%s-%d", first, repeat)
	}
	p.anchors[anchor] = true
}
