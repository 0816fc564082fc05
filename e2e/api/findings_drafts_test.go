package api

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"sigs.k8s.io/yaml"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

var (
	findingsHeadings = []string{
		"## Summary", "## Motivation", "### Evidence", "### Goals", "### Non-Goals", "## Proposal", "### What we do instead",
		"## Risks and Mitigations", "## Design Details", "### Test Plan", "## Drawbacks", "## Alternatives",
	}
	findingsHeading  = regexp.MustCompile(`(?m)^#{2,3} .*$`)
	findingsEvidence = regexp.MustCompile("(?m)^\\| `([^`]+):(\\d+)` \\| `([^`]+)` \\|")
	findingsTestName = regexp.MustCompile(`\bTestFinding[A-Z]\w+`)
	findingsLink     = regexp.MustCompile(`\]\(([\w./-]+)\)`)
	findingsTestLink = regexp.MustCompile("\\[`((?:Test|Benchmark)\\w+)`\\]\\(([\\w./-]+)\\)")
)

func TestFindingsDraftsAreCompleteAndTrue(t *testing.T) {
	t.Parallel()
	index, zarf := tools.ReadFile(t, tools.Root("findings/README.md")), tools.ZarfSource(t)
	assert.Check(t, is.Contains(index, "zarf "+tools.ZarfVersion(t)))
	entries, err := os.ReadDir(tools.Root("findings"))
	assert.NilError(t, err)
	cited := findingsTestName.FindAllString(index, -1)
	findingsCheckLinks(t, tools.Root("findings"), index)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		folder := tools.Root("findings", entry.Name())
		draft := tools.ReadFile(t, folder, "README.md")
		cited = append(cited, findingsTestName.FindAllString(draft, -1)...)
		t.Run(entry.Name(), func(t *testing.T) {
			assert.Check(t, is.Contains(index, "]("+entry.Name()+"/README.md)"))
			findingsCheckForm(t, folder, draft)
			_, evidence, _ := strings.Cut(draft, "### Evidence")
			findingsCheckEvidence(t, zarf, evidence)
			findingsCheckLinks(t, folder, draft)
		})
	}

	var defined []string
	for _, file := range []string{"e2e/findings_test.go", "e2e/api/findings_test.go", "internal/engine/zarf/findings/findings_test.go"} {
		for _, match := range regexp.MustCompile(`(?m)^func (Test\w+)\(`).FindAllStringSubmatch(tools.ReadFile(t, tools.Root(file)), -1) {
			defined = append(defined, match[1])
		}
	}
	slices.Sort(cited)
	slices.Sort(defined)
	assert.DeepEqual(t, slices.Compact(cited), defined)
}

func findingsCheckForm(t *testing.T, folder, draft string) {
	t.Helper()
	assert.Assert(t, is.DeepEqual(findingsHeading.FindAllString(draft, -1), findingsHeadings))
	for i, body := range findingsHeading.Split(draft, -1)[1:] {
		assert.Check(t, strings.TrimSpace(body) != "", "%s is empty", findingsHeadings[i])
		if findingsHeadings[i] == "### Test Plan" {
			findingsCheckTestPlan(t, folder, body)
		}
	}
	var metadata map[string]string
	assert.NilError(t, yaml.Unmarshal([]byte(tools.ReadFile(t, folder, "zep.yaml")), &metadata))
	title, _, _ := strings.Cut(strings.TrimPrefix(draft, "# "), "\n")
	assert.Check(t, is.DeepEqual(metadata, map[string]string{"schema-version": "1.0.0", "title": title, "status": "provisional"}))
}

// findingsCheckTestPlan wants a reproduction of the draft's own, or links to other tests, each of which must exist.
func findingsCheckTestPlan(t *testing.T, folder, plan string) {
	t.Helper()
	links := findingsTestLink.FindAllStringSubmatch(plan, -1)
	assert.Check(t, findingsTestName.MatchString(plan) || len(links) > 0, "the test plan names no test")
	for _, link := range links {
		name, file := link[1], link[2]
		assert.Check(t, strings.Contains(tools.ReadFile(t, folder, file), "func "+name+"("), "%s lacks %s", file, name)
	}
}

// findingsCheckEvidence holds each row of the evidence table to the line of zarf that it quotes.
func findingsCheckEvidence(t *testing.T, zarf, table string) {
	t.Helper()
	rows := findingsEvidence.FindAllStringSubmatch(table, -1)
	assert.Check(t, len(rows) > 0 && len(rows) == strings.Count(table, "\n| `"), "each row needs a place and a quotation")
	for _, row := range rows {
		lines := strings.Split(tools.ReadFile(t, zarf, row[1]), "\n")
		number, err := strconv.Atoi(row[2])
		assert.NilError(t, err)
		assert.Check(t, number > 0 && number <= len(lines) && strings.Contains(lines[number-1], row[3]), "%s:%d does not hold %s", row[1], number, row[3])
	}
}

func findingsCheckLinks(t *testing.T, folder, page string) {
	t.Helper()
	for _, link := range findingsLink.FindAllStringSubmatch(page, -1) {
		_, err := os.Stat(filepath.Join(folder, link[1]))
		assert.Check(t, err)
	}
}
