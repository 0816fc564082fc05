package tools

import (
	"regexp"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
)

// Examples returns the YAML blocks of a page in docs, which must have as many as the test runs.
func Examples(t suite.T, page string, wanted int) []string {
	t.Helper()
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").
		FindAllStringSubmatch(ReadFile(t, Root("docs", page)), -1) {
		blocks = append(blocks, match[1])
	}
	assert.Equal(t, len(blocks), wanted, "every example in %s must be run", page)
	return blocks
}
