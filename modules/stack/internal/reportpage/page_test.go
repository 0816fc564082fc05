package reportpage

import (
	"errors"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestThePolicyAllowsThePagesOwnStyleAndScriptAlone(t *testing.T) {
	const text = `</title><script>alert(1)</script>`
	page, err := Page{Title: text, Body: `{{template "filter" .}}{{badge . .}}{{badge "ok"}}`, Data: text, Style: "p { margin: 0; }"}.Render()
	assert.NilError(t, err)
	document, err := html.Parse(strings.NewReader(string(page)))
	assert.NilError(t, err)
	var policy string
	var sources []string
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "style" || node.Data == "script") {
			sources = append(sources, node.Data+"-src 'sha256-"+hash(node.FirstChild.Data)+"'")
		}
		if node.Data == "meta" && node.Attr[0].Val == "Content-Security-Policy" {
			policy = node.Attr[1].Val
		}
	}
	assert.Assert(t, cmp.Len(sources, 2))
	assert.Check(t, cmp.Contains(policy, "default-src 'none'; "+strings.Join(sources, "; ")))
	assert.Check(t, cmp.Contains(string(page), "✓</span>&nbsp;ok</span>"))
}

func TestAFailureReplacesNeitherFile(t *testing.T) {
	files := In(t.TempDir(), "report")
	assert.NilError(t, files.Save(t.Context(), "first", Page{Body: "first"}))
	assert.ErrorContains(t, files.Save(t.Context(), "second", Page{Body: "{{"}), "unclosed action")
	assert.ErrorContains(t, files.Update(t.Context(), func() (any, Page, error) { return "third", Page{}, errors.New("no") }), "no")
	for _, path := range []string{files.JSON, files.HTML} {
		text, err := os.ReadFile(path)
		assert.NilError(t, err)
		assert.Check(t, cmp.Contains(string(text), "first"))
	}
}
