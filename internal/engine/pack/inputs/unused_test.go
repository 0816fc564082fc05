package inputs

import (
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
)

func TestUnused(t *testing.T) {
	type section = map[string]any
	for name, test := range map[string]struct {
		command   string
		variables Variables
		values    value.Values
		want      string
	}{
		"declared":            {variables: Variables{"DB_HOST": "a"}},
		"misspelt":            {variables: Variables{"DB_HOTS": "a"}, want: "variable DB_HOTS; did you mean DB_HOST?"},
		"unlike any":          {variables: Variables{"COLOUR": "a"}, want: "variable COLOUR; delete it from the task, or correct it"},
		"several":             {variables: Variables{"COLOUR": "a", "DB_HOTS": "a"}, want: "2 variables are neither declared nor named in package shop: COLOUR; delete it from the task, or correct it | DB_HOTS; did you mean DB_HOST?"},
		"in a script":         {variables: Variables{"LEVEL": "a"}, command: "echo $ZARF_VAR_LEVEL"},
		"near a script's":     {variables: Variables{"LEVEI": "a"}, command: "echo $ZARF_VAR_LEVEL", want: "did you mean LEVEL?"},
		"in a value":          {variables: Variables{"LEVEL": "a"}, values: value.Values{"web": section{"a": "###ZARF_VAR_LEVEL###"}}},
		"by terraform":        {variables: Variables{"LEVEL": "a"}, command: "tofu apply"},
		"below a mapping":     {values: value.Values{"web": section{"any": section{"thing": 1}}}},
		"in a template":       {values: value.Values{"db": section{"port": 1}}, command: "{{ with .Values.db }}{{ .port }}{{ end }}"},
		"all in a template":   {values: value.Values{"any": 1}, command: "{{ toJson .Values }}"},
		"beside a template's": {values: value.Values{"db": section{"prot": 1}}, command: "{{ .Values.db.port }}", want: "did you mean db.port?"},
		"misspelt section":    {values: value.Values{"webb": section{"a": 1, "b": 2}}, want: "value webb reaches no chart and no template of package shop; did you mean web?"},
	} {
		component := v1alpha1.ZarfComponent{Charts: []v1alpha1.ZarfChart{{Values: []v1alpha1.ZarfChartValue{{SourcePath: ".web", TargetPath: "."}}}}}
		component.Actions.OnDeploy.After = []v1alpha1.ZarfComponentAction{{Cmd: test.command, Template: new(true)}}
		warnings, err := unused(t.TempDir(), v1alpha1.ZarfPackage{
			Metadata: v1alpha1.ZarfMetadata{Name: "shop"}, Components: []v1alpha1.ZarfComponent{component},
			Variables: []v1alpha1.InteractiveVariable{{Variable: v1alpha1.Variable{Name: "DB_HOST"}}},
		}, test.variables, test.values, nil)
		assert.NilError(t, err)
		assert.Check(t, cmp.Len(warnings, min(len(test.want), 1)), name)
		assert.Check(t, cmp.Contains(strings.Join(warnings, "\n"), test.want), name)
	}
}
