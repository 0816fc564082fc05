package placeholders

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"
)

func TestWhatATemplateReads(t *testing.T) {
	for text, want := range map[string]string{
		`no template, though it says .State.Registry`:                   "",
		`{{ .State.Registry.Password }}`:                                "state",
		`{{ with .State }}{{ .Registry.Password }}{{ end }}`:            "state",
		`{{ $s := .State }}{{ $s.Registry.Password }}`:                  "state",
		`{{ index .State "Registry" }}`:                                 "state",
		`{{ (index . "State").Registry }}`:                              "state",
		`{{ range .Values.hosts }}{{ .State }}{{ . }}{{ end }}`:         "",
		`{{ range .Values.hosts }}{{ $.State.Git }}{{ end }}`:           "state",
		`{{ with .Values.other }}{{ else }}{{ .Variables.A }}{{ end }}`: "variable",
		`{{ if .Values.db.host }}{{ .Variables.B }}{{ end }}`:           "value",
		`{{ index .Values "db" "port" }}`:                               "",
		`{{ index .Values .Variables.A }}`:                              "variable value",
		`{{ .Values.db | toYaml }}`:                                     "value",
		`{{ toYaml . }}`:                                                "state variable value",
		`{{ $all := $ }}`:                                               "state variable value",
		`{{ define "x" }}{{ .State }}{{ end }}{{ template "x" . }}`:     "state variable value",
		`{{ ###ZARF_VAR_CODE### }}`:                                     "state variable value",
	} {
		var s Set
		s.AddTemplate(text)
		var read []string
		for _, candidate := range []struct {
			name   string
			isRead bool
		}{{"state", s.Field("State")}, {"variable", s.Variable("A")}, {"value", s.Value(".db.host")}} {
			if candidate.isRead {
				read = append(read, candidate.name)
			}
		}
		assert.Check(t, strings.Join(read, " ") == want, "%s reads %q, not %q", text, read, want)
	}
}

func archiveOf(t *testing.T, files map[string]string) []byte {
	var data bytes.Buffer
	writer := tar.NewWriter(&data)
	for name, text := range files {
		assert.NilError(t, writer.WriteHeader(&tar.Header{Name: "web/" + name, Size: int64(len(text))}))
		_, err := writer.Write([]byte(text))
		assert.NilError(t, err)
	}
	assert.NilError(t, writer.Close())
	return data.Bytes()
}

func chartOf(t *testing.T, files map[string]string) string {
	var data bytes.Buffer
	writer := gzip.NewWriter(&data)
	_, err := writer.Write(archiveOf(t, files))
	assert.NilError(t, err)
	assert.NilError(t, writer.Close())
	return data.String()
}

func TestOnlyTheStateThatAComponentReadsIsItsInput(t *testing.T) {
	withChart := v1alpha1.ZarfComponent{Images: []string{"web:1"}, Charts: []v1alpha1.ZarfChart{{}}}
	templated := v1alpha1.ZarfComponent{Manifests: []v1alpha1.ZarfManifest{{Name: "m", Files: []string{"m.yaml"}, Template: new(true)}}}
	withAccess := templated
	withAccess.StateAccess = []v1alpha1.StateAccessKey{v1alpha1.StateAccessGitCredentials}
	const open = "registry address,registry mode,registry users,injector,git address,git users,storage class,IP family,agent mutation policy"
	subchart := chartOf(t, map[string]string{"templates/a.yaml": "###ZARF_NODEPORT###"})
	for name, c := range map[string]struct {
		file, text, input string
		component         v1alpha1.ZarfComponent
		connected         bool
		want              string
	}{
		"variables":                 {text: "x: ###ZARF_VAR_REGISTRY### ###ZARF_VAR_{{ .name }}###"},
		"images":                    {component: withChart, want: "registry address"},
		"connected":                 {component: withChart, connected: true, want: "agent presence"},
		"a script":                  {text: "login $ZARF_GIT_AUTH_PUSH", want: "git push password"},
		"a name that is built up":   {text: "###ZARF_GIT_AUTH_{{ .role }}###", want: "git push password,git pull password"},
		"across two pieces":         {text: strings.Repeat("x", 64<<10-9) + "###ZARF_STORAGE_CLASS###", want: "storage class"},
		"a binary":                  {text: "\x00 binary ###ZARF_STORAGE_CLASS###"},
		"a variable's value":        {input: "###ZARF_STORAGE_CLASS###", want: "storage class"},
		"a packed subchart":         {file: "charts/c.tgz", text: chartOf(t, map[string]string{"charts/sub.tgz": subchart}), want: "registry address"},
		"another tool's template":   {text: "{{ with .State }}{{ $labels.pod }}"},
		"no password without leave": {component: templated, text: "{{ with .State }}{{ end }}", want: open},
		"the passwords with it": {component: withAccess, text: "{{ $s := .State }}",
			want: strings.Replace(open, "git users", "git users,git push password,git pull password", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			c.component.Name = "web"
			if c.file == "" {
				c.file = "manifests/m-0.yaml"
			}
			assert.NilError(t, os.Mkdir(filepath.Join(dir, "components"), 0o700))
			assert.NilError(t, os.WriteFile(filepath.Join(dir, "components/web.tar"), archiveOf(t, map[string]string{c.file: c.text}), 0o600))
			read, err := Component(dir, c.component, c.input)
			assert.NilError(t, err)
			assert.Equal(t, strings.ReplaceAll(strings.Join(read.StateInputs(c.component, c.connected), ","), StatePrefix, ""), c.want)
		})
	}
}
