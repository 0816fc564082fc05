package inputs

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func TestSecretValuesOfAnyType(t *testing.T) {
	task := moduletest.NewTask(t)
	_, err := loadJSON(t, task, "oidc: {clientSecret: from-a-file, existingSecret: a-reference}\npassword: 1234.50\nurl: db://me:in-a-url@db", map[string]any{
		"db": map[string]any{"password": json.Number("88273645091")}, "cache.password": "77162534", "aws.AWS_SECRET_ACCESS_KEY": []any{"in-a-list"},
	})
	assert.NilError(t, err)
	for _, secret := range []string{"from-a-file", "in-a-url", "88273645091", "8.8273645091e+10", "77162534", "in-a-list", "1234.5"} {
		assert.Check(t, task.Secrets.Contains(secret), secret)
	}
	assert.Check(t, !task.Secrets.Contains("a-reference"))
	assert.Check(t, cmp.Contains(task.Warnings()[0], "line 2: ******** is read as a number"))
}

func TestAFileThatCannotBeReadQuotesNoPassword(t *testing.T) {
	for _, password := range []string{"*Zq9wXy7v", "!!int Zq9wXy7v", "!!binary Zq9wXy7v!", "{Zq9wXy7v", "@Zq9wXy7v", "Zq9wXy7v: a: b", `"\Zq9wXy7v"`} {
		if _, err := loadJSON(t, moduletest.NewTask(t), "a: 1\npassword: "+password, nil); err != nil {
			assert.Check(t, strings.Contains(err.Error(), "line ") && !strings.Contains(err.Error(), "Zq9w"), err)
		}
	}
}

func TestALongIntegerIsNeverSilent(t *testing.T) {
	task := moduletest.NewTask(t)
	_, err := loadJSON(t, task, "a: 18446744073709551615\nb: 18446744073709551616\nc: '18446744073709551616'\nd: -9223372036854775809\n",
		map[string]any{"e": map[string]any{"f": json.Number("18446744073709551616"), "g": json.Number("18446744073709551615")}})
	assert.NilError(t, err)
	assert.Assert(t, cmp.Len(task.Warnings(), 3))
	for i, place := range []string{"line 2", "line 4", "set_values: e.f"} {
		assert.Check(t, cmp.Contains(task.Warnings()[i], place+": the integer does not fit in 64 bits"))
	}
}

func TestMark(t *testing.T) {
	setter := v1alpha1.ZarfComponent{}
	setter.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{
		SetVariables: []v1alpha1.Variable{{Name: "MADE"}}, SetValues: []v1alpha1.SetValue{{Key: ".made"}},
	}}
	pkg := v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{setter}}
	variables := map[string]Variable{"MOTTO": {Value: "motto-1"}}
	values := value.Values{"db": map[string]any{"login": map[string]any{"dsn": "dsn-1"}, "apiKey": "packaged-1", "password": "postgres"}}
	for name, test := range map[string]struct {
		Sensitive
		masked, failure, warning string
		setByAction              bool
	}{
		"by name":           {masked: "packaged-1"},
		"listed":            {Sensitive: Sensitive{Variables: []string{"motto"}, Values: []string{".db.login"}}, masked: "motto-1 dsn-1 packaged-1"},
		"action's variable": {Sensitive: Sensitive{Variables: []string{"MADE"}}, masked: "packaged-1", setByAction: true},
		"action's value":    {Sensitive: Sensitive{Values: []string{"made.inner"}}, masked: "packaged-1", setByAction: true},
		"misspelt variable": {Sensitive: Sensitive{Variables: []string{"MOTO_"}}, failure: "did you mean MOTTO?"},
		"misspelt value":    {Sensitive: Sensitive{Values: []string{"db.logni"}}, failure: "did you mean db.login?"},
		"no section":        {Sensitive: Sensitive{Values: []string{"dsn"}}, failure: "did you mean db.login.dsn?"},
		"not set":           {Sensitive: Sensitive{Values: []string{"db.replica"}}, masked: "packaged-1", warning: `"db.replica" matches no value`},
	} {
		t.Run(name, func(t *testing.T) {
			task := moduletest.NewTask(t)
			found, err := test.Mark(task, pkg, variables, values, nil)
			if test.failure != "" {
				assert.ErrorContains(t, err, test.failure)
				return
			}
			assert.Assert(t, err == nil && found, err)
			for _, text := range []string{"motto-1", "dsn-1", "packaged-1", "postgres"} {
				assert.Check(t, task.Secrets.Contains(text) == strings.Contains(test.masked, text), text)
			}
			warnings := strings.Join(task.Warnings(), "\n")
			assert.Check(t, strings.Contains(warnings, test.warning) && (warnings == "") == (test.warning == ""), warnings)
			assert.Equal(t, test.SetBy(pkg, setter), test.setByAction)
		})
	}
}
