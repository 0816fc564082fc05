package manual

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gotest.tools/v3/assert"
)

type files = map[string]string

func tree(t *testing.T, layers ...files) Tree {
	t.Helper()
	all := fstest.MapFS{}
	for _, layer := range layers {
		for name, text := range layer {
			all[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	read, err := Read(all, slices.Sorted(maps.Keys(all)))
	assert.NilError(t, err)
	return read
}

func TestChecks(t *testing.T) {
	const guide, contributing = "docs/guides/a.md", "docs/contributing/b.md"
	sound := files{
		index:            "[a](guides/a.md#a-charts---diff), [again](guides/a.md#twice-1), [folder](../examples)\n",
		guide:            "# A chart's `--diff`\n\n## Twice\n\n## Twice\n\n[up](#twice) `[code](none.md)`\n\n```yaml\n# Comment\n[code](none.md)\n```\n",
		"examples/a.yml": "",
	}
	for name, c := range map[string]struct {
		change                files
		repository, installed string
	}{
		"sound":                  {},
		"a missing file":         {files{index: "[a](guides/b.md)"}, "there is no docs/guides/b.md", "there is no docs/guides/b.md"},
		"a link in a table":      {files{index: "| a |\n|---|\n| [a](b.md) |\n"}, "there is no docs/b.md", "there is no docs/b.md"},
		"a comment as a heading": {files{index: "[a](guides/a.md#comment)"}, "no heading #comment", "no heading #comment"},
		"a link to the web":      {files{index: "[a](guides/a.md) [b](https://example.com)"}, "", "needs a network"},
		"a page left behind":     {files{index: "[a](guides/a.md) [b](contributing/b.md)"}, "", "there is no " + contributing},
		"a page with no link":    {files{"docs/reference/c.md": ""}, "", "docs/reference/c.md: no link leads here"},
		"a comment on a page":    {files{"shared/a.go": "// See " + contributing + "."}, "", ""},
		"a message on a page":    {files{"shared/a.go": `fail("see ` + contributing + `")`}, "in the installed collection there is no", ""},
		"a page that has moved":  {files{"mk/a.mk": "# See docs/a.md."}, "in the repository there is no docs/a.md", ""},
		"the longest guides":     {files{index: "[a](guides/a.md)", guide: strings.Repeat("word\n", guideWords-1)}, "", ""},
		"a word more":            {files{index: "[a](guides/a.md)", guide: strings.Repeat("word\n", guideWords)}, "has 7000 words", ""},
	} {
		t.Run(name, func(t *testing.T) {
			installed := tree(t, sound, c.change)
			reports(t, CheckRepository(tree(t, sound, c.change, files{contributing: ""}), installed), c.repository)
			reports(t, CheckInstalled(installed), c.installed)
		})
	}
}

func reports(t *testing.T, err error, want string) {
	t.Helper()
	if want == "" {
		assert.NilError(t, err)
	} else {
		assert.ErrorContains(t, err, want)
	}
}
