package history

import (
	"encoding/json"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func TestAStoredPointHasNoSecretOfThePackage(t *testing.T) {
	point := Point{Record: &state.DeployedPackage{}}
	point.Record.Data.Components = []v1alpha1.ZarfComponent{{Repos: []string{"https://me:hunter2@git/shop"}}}
	point.Record.Data.Components[0].Actions.OnRemove.Before = []v1alpha1.ZarfComponentAction{{Cmd: "curl https://me:needed@db"}}
	point.Record.Data.Constants = []v1alpha1.Constant{
		{Name: "API_TOKEN", Value: "hunter2"}, {Name: "BROKER", Value: "amqp://:hunter2@mq"}, {Name: "REGION", Value: "plain"},
	}
	for name, value := range map[string]string{
		"DB_PASSWORD": "hunter2", "LISTED": "hunter2", "DOMAIN": "plain", "DATABASE": "postgres://shop:hunter2@db",
		"CONFIG": "db:\n  password: hunter2", "FLAGS": "JAVA_OPTS=-Ddb.password=hunter2",
		"DSN": "host=db password=hunter2", "JDBC": "jdbc:mysql://db/shop?password=hunter2", "SETTINGS": `{"apiKey": "hunter2"}`,
	} {
		variable := v1alpha1.InteractiveVariable{Variable: v1alpha1.Variable{Name: name}, Default: value}
		point.Record.Data.Variables = append(point.Record.Data.Variables, variable)
	}
	point.Record.Data.Variables = append(point.Record.Data.Variables,
		v1alpha1.InteractiveVariable{Variable: v1alpha1.Variable{Name: "MARKED", Sensitive: true}, Default: "hunter2"})
	h := &History{Entries: []*Entry{{Origin: &Origin{Point: point}}, {Point: &point}}}
	count := func(h *History, word string) int {
		text, err := json.Marshal(h)
		assert.NilError(t, err)
		return strings.Count(string(text), word)
	}

	stored, err := h.scrubbed(inputs.Sensitive{Variables: []string{"listed"}}, nil)
	assert.NilError(t, err)
	assert.Equal(t, count(stored, "hunter2"), 0)
	assert.Equal(t, count(stored, "plain"), 4)
	assert.Equal(t, count(stored, "me:needed@"), 2)
	assert.Equal(t, count(h, "hunter2"), 24, "an undo puts the whole record back")
}

func TestAStoredReceiptHasNoTextFromBeforeAMark(t *testing.T) {
	marks := receipt.Marks{"variable LICENCE"}
	made := func(text string, known receipt.Marks) Point {
		described := map[string]map[string]string{"shop": {"licence": text}}
		lookups := &kube.Lookups{Asked: []kube.Lookup{{Kind: "Secret", Name: text}}}
		return Point{Receipts: map[string]*receipt.Receipt{"web": {
			Marks: known, NamespaceLabels: described, NamespaceAnnotations: described,
			Capabilities: map[string]kube.Capabilities{"shop/web": {Lookups: lookups}},
		}}}
	}
	before, since := made("hunter2", nil), made("plain", marks)
	h := &History{Entries: []*Entry{{Origin: &Origin{Point: before}}, {Point: &since}, {Point: &before}}}

	stored, err := h.scrubbed(marks.Sensitive(), marks)
	assert.NilError(t, err)
	text, err := json.Marshal(stored)
	assert.NilError(t, err)
	assert.Equal(t, strings.Count(string(text), "hunter2"), 0)
	assert.Equal(t, strings.Count(string(text), "plain"), 3)
	assert.DeepEqual(t, before, made("hunter2", nil))
}
