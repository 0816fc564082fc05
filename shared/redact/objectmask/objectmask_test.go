package objectmask_test

import (
	"encoding/json"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/redact/objectmask"
)

func TestWhatIsSecretOnItsFace(t *testing.T) {
	for text, want := range map[string]string{
		`{"env":[{"name":"DB_PASSWORD","value":"x"}]}`: `{"env":[{"name":"DB_PASSWORD","value":"********"}]}`,
		`{"url":"postgres://shop:hunter@db"}`:          `{"url":"********"}`,
		`{"args":["--db=postgres://shop:hunter@db"]}`:  `{"args":["********"]}`,
		`{"keys":["-----BEGIN PRIVATE KEY-----"]}`:     `{"keys":["********"]}`,
		`{"url":"postgres://shop:$(PASSWORD)@db"}`:     `{"url":"postgres://shop:$(PASSWORD)@db"}`,
		`{"url":"https://db:5432/a@b"}`:                `{"url":"https://db:5432/a@b"}`,
		`{"data":{"a":"b"},"secretName":"db"}`:         `{"data":{"a":"b"},"secretName":"db"}`,
	} {
		var object map[string]any
		assert.NilError(t, json.Unmarshal([]byte(text), &object))
		objectmask.Rules{}.Mask(nil, object)
		got, err := json.Marshal(object)
		assert.NilError(t, err)
		assert.Check(t, cmp.Equal(string(got), want))
	}
}
