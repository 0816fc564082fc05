// Package reportpage writes a report on a fleet as JSON and as one web page that works offline.
package reportpage

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the shell, the style and the filter.
	"encoding/base64"
	"html/template"
)

var (
	//go:embed shell.html
	shell string
	//go:embed style.css
	style string
	//go:embed filter.js
	filter string
)

// Page is what a report puts into the shell.
type Page struct {
	Title string
	// Body is an html/template of Data. It may call the function badge, and the templates "list" and "filter".
	Body string
	Data any
	// Style is added to the common one.
	Style string
}

// marks tell the tones apart without colour. Each tone is also a class of the style.
var marks = map[string]string{
	"ok": "✓", "differs": "≠", "failed": "✕", "unhealthy": "▲", "unchecked": "?", "skipped": "–",
}

// badge shows a word in one of the tones of marks. With no word, it shows the tone's name.
func badge(tone any, word ...any) template.HTML {
	class, text := template.HTMLEscaper(tone), template.HTMLEscaper(word...)
	if len(word) == 0 {
		text = class
	}
	return template.HTML(`<span class="badge ` + class + `"><span aria-hidden="true">` + marks[class] +
		`</span>&nbsp;` + text + `</span>`)
}

// Render returns the page. Its policy lets a browser fetch nothing, and run no script but the filter.
func (p Page) Render() ([]byte, error) {
	parsed, err := template.New("shell").Funcs(template.FuncMap{"badge": badge}).Parse(shell)
	if err != nil {
		return nil, err
	}
	if _, err := parsed.New("body").Parse(p.Body); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, map[string]any{
		"Title": p.Title, "Data": p.Data,
		"Style": template.CSS(style + p.Style), "StyleHash": hash(style + p.Style),
		"Script": template.JS(filter), "ScriptHash": hash(filter),
	})
	return text.Bytes(), err
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}
