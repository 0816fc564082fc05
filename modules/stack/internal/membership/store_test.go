package membership

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/util/validation"
)

func TestTheFirstFormatKeepsOpening(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	const secret = "zarf-ansible-stack.platform-east-ec47b08d5f18"
	stack, err := parse(sample, secret)
	assert.NilError(t, err)
	again, err := json.Marshal(stack)
	assert.NilError(t, err)
	var want, got any
	assert.NilError(t, json.Unmarshal(sample, &want))
	assert.NilError(t, json.Unmarshal(again, &got))
	assert.DeepEqual(t, got, want)

	for text, want := range map[string]string{
		`{"format": 2, "members": {}}`:     "upgrade the collection",
		`{"format": 1, "name": "another"}`: "damaged",
		string(sample[:len(sample)/2]):     "damaged",
		`{"name": "Platform (east)"}`:      "damaged",
	} {
		_, err := parse([]byte(text), secret)
		assert.ErrorContains(t, err, want)
	}
}

func TestAnyNameGetsASecretOfItsOwn(t *testing.T) {
	taken := map[string]bool{}
	for _, name := range []string{"apps", "Apps", "apps!", "a.b", "a-b", "平台", "基盤", "-", strings.Repeat("ab-", 200), strings.Repeat("ab-", 201)} {
		secret := SecretName(name)
		assert.Assert(t, len(validation.IsDNS1123Subdomain(secret)) == 0 && !taken[secret], secret)
		taken[secret] = true
	}
}
