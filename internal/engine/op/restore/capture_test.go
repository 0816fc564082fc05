package restore

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

func TestAStoredPointHasNoSecretOfThePackage(t *testing.T) {
	point := history.Point{Record: recordOf("web")}
	point.Record.Data.Constants = []v1alpha1.Constant{{Name: "API_TOKEN", Value: "hunter2"}, {Name: "REGION", Value: "plain"}}
	point.Record.Data.Variables = []v1alpha1.InteractiveVariable{
		{Variable: v1alpha1.Variable{Name: "MARKED", Sensitive: true}, Default: "hunter2"},
		{Variable: v1alpha1.Variable{Name: "DB_PASSWORD"}, Default: "hunter2"},
		{Variable: v1alpha1.Variable{Name: "LISTED"}, Default: "hunter2"},
		{Variable: v1alpha1.Variable{Name: "DOMAIN"}, Default: "plain"},
	}
	count := func(point *history.Point, word string) int {
		text, err := json.Marshal(point)
		assert.NilError(t, err)
		return strings.Count(string(text), word)
	}
	stored := WithoutSecrets(point, inputs.Sensitive{Variables: []string{"listed"}})
	assert.Equal(t, count(stored, "hunter2"), 0)
	assert.Equal(t, count(stored, "plain"), 2)
	assert.Equal(t, count(&point, "hunter2"), 4, "an undo puts the whole record back")
}
