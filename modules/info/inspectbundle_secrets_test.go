package info

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
)

func TestABundlesSecretsAreMaskedInEveryOverride(t *testing.T) {
	definition, err := plainBundle([]byte(`packages:
  - {name: a, path: ., ref: "1", overrides: {app: {site: {
      values: [{path: db.url, value: "postgres://shop:hunter2@db"}, {path: region, value: north}],
      variables: [{name: conn, path: a, default: hunter2}]}}}}
  - {name: b, ref: "1", overrides: {app: {site: {variables: [{name: CONN, path: b, sensitive: true}]}}}}
`))
	assert.NilError(t, err)
	declared := []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "CONN"}, Default: "hunter2"}}
	member, err := plainDefinition(withFlags(v1alpha1.ZarfPackage{Variables: declared}, flaggedIn(definition)))
	assert.NilError(t, err)
	shown := fmt.Sprint(definition, member)
	assert.Assert(t, !strings.Contains(shown, "hunter2") && strings.Contains(shown, "north"), shown)
}
