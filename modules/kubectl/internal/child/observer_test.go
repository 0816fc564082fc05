package child

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
)

func TestADeletionsBodyDecidesWhetherItIsADryRun(t *testing.T) {
	for _, c := range []struct {
		method, query, body string
		want                bool
	}{
		{http.MethodPatch, "?dryRun=All", "{}", true},
		{http.MethodPatch, "", `{"dryRun":["All"]}`, false},
		{http.MethodDelete, "", `{"dryRun":["All"]}`, true},
		{http.MethodDelete, "?dryRun=All", "", true},
		{http.MethodDelete, "?dryRun=All", "{}", false},
		{http.MethodDelete, "?dryRun=All", "not JSON", false},
	} {
		request := httptest.NewRequestWithContext(t.Context(), c.method, "/object"+c.query, nil)
		assert.Check(t, is.Equal(isDryRun(request, []byte(c.body)), c.want), "%+v", c)
	}
}
