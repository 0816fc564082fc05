package converge

import (
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
)

func details(causes []Cause) string {
	var all []string
	for _, cause := range causes {
		all = append(all, cause.Detail)
	}
	return strings.Join(all, "; ")
}

func TestJudgeIntent(t *testing.T) {
	for want, alter := range map[string]func(*intent, *receipt.Receipt){
		"": func(i *intent, r *receipt.Receipt) {
			i.stateInputs = stateInputs(&state.State{StorageClass: "fast", GitServer: state.GitServerInfo{PushPassword: "unread"}})
			r.SetInput("an input of a newer module", "x")
		},
		"its last deploy or removal did not finish":                     func(_ *intent, r *receipt.Receipt) { r.Void = true },
		"the package changed from version 1 to 2":                       func(i *intent, _ *receipt.Receipt) { i.identity, i.version = "bbb", "2" },
		"the package was rebuilt: its identity changed from aaa to bbb": func(i *intent, _ *receipt.Receipt) { i.identity = "bbb" },
		"variable A changed":                                            func(i *intent, _ *receipt.Receipt) { i.inputs["variable A"] = "2" },
		"variable B changed":                                            func(i *intent, _ *receipt.Receipt) { i.inputs["variable B"] = "" },
		"variable A is no longer set":                                   func(i *intent, _ *receipt.Receipt) { clear(i.inputs) },
		"the storage class in zarf's state changed":                     func(i *intent, _ *receipt.Receipt) { i.stateInputs = stateInputs(nil) },
	} {
		wanted := intent{"aaa", "1", map[string]string{"variable A": "1"}, stateInputs(&state.State{StorageClass: "fast"})}
		have := &receipt.Receipt{Identity: "aaa", Version: "1"}
		have.SetInput("variable A", "1")
		have.SetInput("state storage class", wanted.stateInputs["state storage class"])
		alter(&wanted, have)
		assert.Equal(t, details(judgeIntent(wanted, have)), want)
	}
}

func TestJudgeReleases(t *testing.T) {
	deployed := &kube.Release{Status: kube.StatusDeployed, Revision: 3}
	rolledBack := &kube.Release{Status: kube.StatusDeployed, Revision: 3, Description: "Rollback to 1"}
	for want, release := range map[string]storedRelease{
		"":                               {latest: rolledBack, hash: "ours"},
		"Helm release ns/web is missing": {},
		"Helm release ns/web is failed":  {latest: &kube.Release{Status: "failed"}, hash: "ours"},
		"Helm release ns/web was rolled back, as revision 3":                               {latest: rolledBack, hash: "other"},
		"Helm release ns/web holds other objects than this task deploys, as of revision 3": {latest: deployed, hash: "other"},
	} {
		release.namespace, release.name = "ns", "web"
		assert.Equal(t, details(judgeReleases([]storedRelease{release}, map[string]string{"ns/web": "ours"})), want)
	}
}

func TestOnlyTheStateThatAComponentReadsIsItsInput(t *testing.T) {
	withChart := v1alpha1.ZarfComponent{Images: []string{"web:1"}, Charts: []v1alpha1.ZarfChart{{}}}
	for _, c := range []struct {
		text      string
		component v1alpha1.ZarfComponent
		connected bool
		want      []string
	}{
		{text: "x: ###ZARF_VAR_REGISTRY### ###ZARF_VAR_{{ .name }}###"},
		{component: withChart, want: []string{"state registry address"}},
		{component: withChart, connected: true, want: []string{"state agent presence"}},
		{text: "login $ZARF_GIT_AUTH_PUSH", want: []string{"state git push password"}},
		{text: strings.Repeat("x", 64<<10-9) + "###ZARF_STORAGE_CLASS###", want: []string{"state storage class"}},
		{text: "\x00 binary ###ZARF_STORAGE_CLASS###"},
	} {
		found := mentions{}
		assert.NilError(t, found.scanFile(strings.NewReader(c.text), true))
		assert.DeepEqual(t, found.parts(c.component, c.connected), c.want)
	}

	templated := mentions{}
	templated.scanText([]byte("{{ .State.Registry.Address }}"), true)
	read := strings.Join(templated.parts(v1alpha1.ZarfComponent{}, false), ",")
	assert.Assert(t, strings.Contains(read, "registry address") && !strings.Contains(read, "password"), read)
}
