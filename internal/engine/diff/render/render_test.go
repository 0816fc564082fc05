package render

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/value"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

func scopeFor(t *testing.T, pkg v1alpha1.ZarfPackage) *scope {
	t.Helper()
	pkg.Components = append(pkg.Components, v1alpha1.ZarfComponent{Name: "last"})
	renderer := &Renderer{in: Inputs{Package: pkg, Secrets: &redact.Set{}}, values: value.Values{"app": map[string]any{"name": "web"}}}
	s, err := renderer.scopeOf("last")
	assert.NilError(t, err)
	return s
}

func TestSubstituteEqualsZarfs(t *testing.T) {
	folder := t.TempDir()
	pem, sample := filepath.Join(folder, "key.pem"), filepath.Join(folder, "sample")
	assert.NilError(t, os.WriteFile(pem, []byte("line one\nline two\n"), 0o600))
	s := scopeFor(t, v1alpha1.ZarfPackage{
		Constants: []v1alpha1.Constant{{Name: "C", Value: "a\nb", AutoIndent: true}},
		Variables: []v1alpha1.InteractiveVariable{
			{Variable: v1alpha1.Variable{Name: "PLAIN"}, Default: "$1 ###ZARF_CONST_C###\nx"},
			{Variable: v1alpha1.Variable{Name: "FILE", Type: v1alpha1.FileVariableType, AutoIndent: true}, Default: pem},
			{Variable: v1alpha1.Variable{Name: "LOST", Type: v1alpha1.FileVariableType}, Default: pem + ".gone"},
		},
	})
	pieces := []string{
		"###ZARF_VAR_PLAIN###", "###ZARF_VAR_FILE###", "###ZARF_VAR_LOST###", "###ZARF_CONST_C###", "###ZARF_VAR_NONE###",
		"###ZARF_", "#", "VAR_PLAIN###", "key: ", "  ", "\n", "\r\n", "\r", "é", "\xff", "\ufeff",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		got, err := s.substitute(text.String())
		assert.NilError(t, err)
		assert.NilError(t, os.WriteFile(sample, []byte(text.String()), 0o600))
		assert.NilError(t, s.variables.ReplaceTextTemplate(sample))
		want, err := os.ReadFile(sample)
		assert.NilError(t, err)
		assert.Equal(t, got, string(want), "input %q", text.String())
	}
}

func TestOnlyWhatReadsAnActionsOutputIsIncomplete(t *testing.T) {
	setter := v1alpha1.ZarfComponent{Name: "first"}
	setter.Actions.OnDeploy.After = []v1alpha1.ZarfComponentAction{{
		Cmd: "date", SetVariables: []v1alpha1.Variable{{Name: "NOW"}}, SetValues: []v1alpha1.SetValue{{Key: ".app.token"}},
	}}
	const variable, token = "variable NOW, which an action sets", "value .app.token, which an action sets"
	for text, want := range map[string][]string{
		"###ZARF_VAR_OTHER### {{ .Values.app.name }}": nil,
		"###ZARF_VAR_NOW###":                          {variable},
		"{{ .Variables.NOW }}":                        {variable},
		`{{ index .Variables "NOW" }}`:                {variable},
		"{{ .Values.app.token }}":                     {token},
		"{{ toYaml .Values.app }}":                    {token},
		"{{ toYaml $.Values }}":                       {token},
	} {
		s := scopeFor(t, v1alpha1.ZarfPackage{Components: []v1alpha1.ZarfComponent{setter}})
		substituted, err := s.substitute(text)
		assert.NilError(t, err)
		rendered, err := s.execute(t.Context(), substituted)
		assert.NilError(t, err)
		assert.DeepEqual(t, s.incomplete, want)
		assert.Equal(t, HasMarker(rendered), want != nil, rendered)
	}
}
