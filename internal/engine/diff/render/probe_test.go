package render

import (
	"testing"

	"gotest.tools/v3/assert"
	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func probeOf(template string) *probe {
	return newProbe(helmRun{
		chart:        &chartv2.Chart{Metadata: &chartv2.Metadata{Name: "c"}, Templates: []*common.File{{Name: "templates/a.yaml", Data: []byte(template)}}},
		capabilities: &common.Capabilities{KubeVersion: common.KubeVersion{Version: "v1.34.1", Minor: "34"}, APIVersions: []string{"v1", "a.test/v1"}},
	}, nil)
}

func TestWhatATemplateAsks(t *testing.T) {
	one := kube.Capabilities{APIs: map[string]bool{"b.test/v1": false}}
	all := kube.Capabilities{APIs: map[string]bool{"v1": true, "a.test/v1": true}, AllAPIs: true}
	version := kube.Capabilities{APIs: map[string]bool{}, KubeVersion: "v1.34.1"}
	for template, want := range map[string]struct {
		text  string
		asked kube.Capabilities
	}{
		`{{ if .Capabilities }}x{{ end }}`:                                         {"x", kube.Capabilities{APIs: map[string]bool{}}},
		`{{ .Capabilities.APIVersions.Has "b.test/v1" }}`:                          {"false", one},
		`{{ $a := .Capabilities.APIVersions }}{{ $a.Has (print "b.test/" "v1") }}`: {"false", one},
		`{{ tpl "{{ .Capabilities.APIVersions.Has \"b.test/v1\" }}" . }}`:          {"false", one},
		`{{ (deepCopy .).Capabilities.APIVersions.Has "b.test/v1" }}`:              {"false", one},
		`{{ has "v1" .Capabilities.APIVersions }}`:                                 {"true", all},
		`{{ range .Capabilities.APIVersions }}{{ upper . }} {{ end }}`:             {"A.TEST/V1 V1 ", all},
		`{{ .Capabilities.KubeVersion }} {{ .Capabilities.KubeVersion.Minor }}`:    {"v1.34.1 34", version},
		`{{ semverCompare ">=1.30" .Capabilities.KubeVersion.GitVersion }}`:        {"true", version},
	} {
		files, asked, err := probeOf(template).render(kube.Capabilities{})
		assert.NilError(t, err, template)
		assert.Equal(t, files["c/templates/a.yaml"], want.text, template)
		assert.DeepEqual(t, asked, want.asked)
	}
}

func TestAProbesRunsDifferOnlyByTheirAnswers(t *testing.T) {
	p := probeOf(`{{ randAlphaNum 20 }} {{ uuidv4 }} {{ now }} {{ htpasswd "a" "b" }} {{ semverCompare ">=1.30" .Capabilities.KubeVersion.Version }}`)
	text := func(version string) string {
		files, _, err := p.render(kube.Capabilities{KubeVersion: version})
		assert.NilError(t, err)
		return files["c/templates/a.yaml"]
	}
	assert.Equal(t, text("v1.33.0"), text("v1.34.1"))
	assert.Assert(t, text("v1.29.0") != text("v1.34.1"))
}
