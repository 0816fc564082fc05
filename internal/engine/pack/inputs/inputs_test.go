package inputs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func loadJSON(t *testing.T, task *module.Task, file string, set map[string]any) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "values")
	assert.NilError(t, os.WriteFile(path, []byte(file), 0o600))
	values, err := Values{Files: []string{path}, SetValues: SetValues{set}}.Load(t.Context(), task, zarfcli.New("init"))
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(values)
	return string(text), err
}

func TestValuesFilesAsPeopleSaveThem(t *testing.T) {
	const want = `{"app":{"motd":"a: b\n# c\n","ratio":0.5,"tag":"1.30"}}`
	const clean = "app:\n  motd: |\n    a: b\n    # c\n  ratio: 0.5\n  tag: \"1.30\"\n"
	for name, file := range map[string]string{
		"clean":           clean,
		"Windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"markers":         "# site\n---\n---\n" + clean + "---\n",
		"unquoted":        strings.ReplaceAll(clean, `"`, ""),
		"JSON, with tabs": "{\n\t\"app\": {\"motd\": \"a: b\\n# c\\n\", \"ratio\": 0.5, \"tag\": \"1.30\"}\n}",
		"merge key":       "app:\n  <<: {ratio: 0.5, tag: old}\n  tag: '1.30'\n  motd: \"a: b\\n# c\\n\"\n",
	} {
		got, err := loadJSON(t, moduletest.NewTask(t), file, nil)
		assert.Check(t, err, name)
		assert.Check(t, cmp.Equal(got, want), name)
	}
}

func TestALostZeroIsNeverSilent(t *testing.T) {
	task := moduletest.NewTask(t)
	_, err := loadJSON(t, task, "a: 1\nkubernetes: 1.30\n", nil)
	assert.NilError(t, err)
	assert.Check(t, cmp.Contains(task.Warnings()[0], "line 2: 1.30 is read as a number"))
}

func TestSetValues(t *testing.T) {
	task := moduletest.NewTask(t)
	got, err := loadJSON(t, task, "app: {name: shop, port: 80}", map[string]any{
		"app":          map[string]any{"port": "8080", "with.dot": []any{true, nil, json.Number("1e3")}},
		"app.replicas": "3", ".debug": "true", "app.zip": "'10115'", "db.password": "hunter2-hunter2", "text": "a\u2028<b>\x7f\t\"",
	})
	assert.NilError(t, err)
	assert.Equal(t, got, `{"app":{"name":"shop","port":"8080","replicas":3,"with.dot":[true,null,1000],"zip":"10115"},`+
		`"db":{"password":"hunter2-hunter2"},"debug":true,"text":"a\u2028\u003cb\u003e`+"\x7f"+`\t\""}`)
	assert.Assert(t, task.Secrets.Contains("hunter2-hunter2") && !task.Secrets.Contains("shop"))
}

func TestVariables(t *testing.T) {
	var given Variables
	assert.NilError(t, given.UnmarshalParam(map[string]any{"flag": true, "Version": json.Number("1.30"), "UNSET": nil, "KEY": "hunter2-hunter2"}))
	assert.NilError(t, given.Underlay(map[string]any{"flag": false, "extra": ""}))
	assert.DeepEqual(t, given, Variables{"FLAG": "true", "VERSION": "1.30", "KEY": "hunter2-hunter2", "EXTRA": ""})

	task := moduletest.NewTask(t)
	_, err := given.Resolve(task, v1alpha1.ZarfPackage{Variables: []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "KEY", Sensitive: true}}}})
	assert.NilError(t, err)
	assert.Assert(t, task.Secrets.Contains("hunter2-hunter2") && !task.Secrets.Contains("1.30"))

	err = given.UnmarshalParam(map[string]any{"a": "1", "A": "2", "hosts": []any{"x"}})
	assert.ErrorContains(t, err, "A is given twice")
	assert.ErrorContains(t, err, "hosts is a list or a mapping, and a variable is text; use set_values")
}

func TestContentGivenForAFileVariableIsNeverQuoted(t *testing.T) {
	token := strings.Repeat("eyJhbGci", 100)
	declared := v1alpha1.InteractiveVariable{Variable: v1alpha1.Variable{Name: "KEY", Sensitive: true, Type: v1alpha1.FileVariableType}}
	task := moduletest.NewTask(t)
	resolved, err := Variables{"KEY": token}.Resolve(task, v1alpha1.ZarfPackage{Variables: []v1alpha1.InteractiveVariable{declared}})
	assert.NilError(t, err)
	assert.Assert(t, resolved["KEY"].FileHash == "" && task.Secrets.Contains(token))
}

func FuzzParseValues(f *testing.F) {
	f.Add("a: &x [1.10, {version: 2.0}]\nb: *x\nc: >\n  folded\n")
	f.Add(`{"a": {"<<": 1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		values, err := parseValues([]byte(text), nil, func(int, string) {})
		assert.Assert(t, (values == nil) == (err != nil))
	})
}
