package drift

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestStaleFields(t *testing.T) {
	const twoKeys, headless = "data: {kept: YQ==, old: Yg==}", "spec: {clusterIP: None}"
	for name, c := range map[string]struct{ kind, manifest, live, manager, warning string }{
		"a dropped key":            {"Secret", "stringData: {kept: a}", twoKeys, "zarf stringData kept", `{"data": {"old": null}}`},
		"on the client side":       {"Secret", "stringData: {kept: a}", twoKeys, "zarf data old", `{"old": null}`},
		"the last key":             {"Secret", "", "data: {old: Yg==}", "zarf type", `{"old": null}`},
		"a blank key":              {"Secret", `stringData: {kept: a, old: ""}`, twoKeys, "zarf stringData old", ""},
		"a controller's key":       {"Secret", "stringData: {kept: a}", twoKeys, "issuer data old", ""},
		"applied as stringData":    {"Secret", "stringData: {kept: a}", twoKeys, "issuer stringData old", ""},
		"an ignored key":           {"Secret", "", "data: {ignored: Yg==}", "zarf type", ""},
		"no longer headless":       {"Service", "spec: {}", headless, "zarf spec", "is headless"},
		"still headless":           {"Service", headless, headless, "zarf spec clusterIP", ""},
		"headless in the plural":   {"Service", "spec: {clusterIPs: [None]}", headless, "zarf spec", ""},
		"an address of the server": {"Service", "spec: {}", "spec: {clusterIP: 10.0.0.1}", "zarf spec", ""},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := object(t, "v1 "+c.kind, c.manifest)
			stored := target{ref: kube.RefOf(manifest), manifest: manifest}
			live, ignore := object(t, "v1 "+c.kind, c.live, c.manager), Rules{{Paths: []string{"/data/ignored"}}}
			var report Report
			report.noteHeadless(stored, live, ignore)
			warnings := report.Unrepaired
			if keys := stored.unclaimedKeys(live, ignore); len(keys) > 0 {
				warnings = append(warnings, removalPatch(keys))
			}
			assert.Equal(t, len(warnings) > 0, c.warning != "", warnings)
			assert.Assert(t, cmp.Contains(strings.Join(warnings, ""), c.warning))
		})
	}
}

func TestAnUnalteredHookIsShownIfItRestoresItsObject(t *testing.T) {
	hook := func(text string) *unstructured.Unstructured {
		return parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: web, annotations: {helm.sh/hook: pre-upgrade}}, data: {text: "+text+"}}")
	}
	release := &kube.Release{Namespace: "shop", Hooks: []*unstructured.Unstructured{hook("red")}}
	ref := kube.GuessRef(hook("red"), release.Namespace)
	for name, c := range map[string]struct {
		live    liveHooks
		changes int
	}{
		"the same":  {liveHooks{ref: hook("red")}, 0},
		"transient": {liveHooks{}, 0},
		"missing":   {liveHooks{ref: nil}, 1},
		"different": {liveHooks{ref: hook("blue")}, 1},
	} {
		assert.Equal(t, len(hookChanges(release, release, c.live)), c.changes, name)
	}
}
