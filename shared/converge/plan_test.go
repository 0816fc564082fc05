package converge

import (
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
)

type trait func(*Component)

func drifted(c *Component)  { c.Causes = because(reasonDrift, "edited") }
func required(c *Component) { c.Required = new(true) }
func grouped(c *Component)  { c.DeprecatedGroup = "one-of" }
func exempt(c *Component)   { c.Exempt = true }
func needsA(c *Component)   { c.Needs = []string{"a", "not-selected"} }

func setter(c *Component) {
	c.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{Cmd: "date", SetVariables: []v1alpha1.Variable{{Name: "NOW"}}}}
}

func lacksPullSecret(c *Component) {
	c.pullSecrets = []drift.PullSecret{{Namespace: "shop", Name: "private-registry", Missing: true}}
}

// componentsWith makes the components a, b, c and so on.
func componentsWith(traits ...[]trait) []*Component {
	var components []*Component
	for i, own := range traits {
		component := &Component{ZarfComponent: v1alpha1.ZarfComponent{Name: string(rune('a' + i))}}
		for _, apply := range own {
			apply(component)
		}
		components = append(components, component)
	}
	return components
}

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		traits [][]trait
		force  bool
		want   []string
	}{
		"converged, even if required":        {traits: [][]trait{{required}, {setter}}},
		"only what has a cause":              {traits: [][]trait{{}, {drifted}, {}}, want: []string{"b"}},
		"with what zarf always runs":         {traits: [][]trait{{required}, {drifted}, {grouped}, {}}, want: []string{"a", "b", "c"}},
		"an earlier setter, and its readers": {traits: [][]trait{{}, {setter}, {}, {drifted}}, want: []string{"b", "c", "d"}},
		"not a later setter":                 {traits: [][]trait{{drifted}, {setter}}, want: []string{"a"}},
		"force spares the exempt":            {traits: [][]trait{{exempt}, {}}, force: true, want: []string{"b"}},
		"force with all exempt":              {traits: [][]trait{{exempt, required}}, force: true},
		"the exempt run when needed":         {traits: [][]trait{{exempt}, {drifted, needsA}}, want: []string{"a", "b"}},
		"a setter does not wake the exempt":  {traits: [][]trait{{setter, drifted}, {exempt}}, want: []string{"a"}},
	} {
		t.Run(name, func(t *testing.T) {
			decided := decide(componentsWith(c.traits...), c.force)
			assert.DeepEqual(t, decided.deploy, c.want)
			assert.Equal(t, len(decided.reasons), len(c.want), "each component that runs has a reason")
		})
	}
}

func TestAPullSecretNeedsNoDeploy(t *testing.T) {
	decided := decide(componentsWith([]trait{lacksPullSecret, required}, []trait{lacksPullSecret}), false)
	assert.Assert(t, !decided.empty() && decided.deploy == nil)
	assert.Equal(t, len(decided.pullSecrets), 1)
	assert.Equal(t, decided.reasons[0].Detail, "pull Secret shop/private-registry is missing")
}

func TestAnActionsValuesMustBeSetBeforeItRuns(t *testing.T) {
	reader := v1alpha1.ZarfComponentAction{Cmd: "echo {{ .Values.db.host }} {{ .Values.name }}", Template: new(true)}
	writer := v1alpha1.ZarfComponentAction{Cmd: "cat db.yaml", SetValues: []v1alpha1.SetValue{{Key: ".db"}}}
	check := func(actions ...v1alpha1.ZarfComponentAction) error {
		component := v1alpha1.ZarfComponent{Name: "web"}
		component.Actions.OnDeploy.Before = actions
		return checkActionValues([]v1alpha1.ZarfComponent{component}, map[string]any{"name": "shop"})
	}
	assert.NilError(t, check(writer, reader))
	assert.Error(t, check(reader, writer), "an action of component web reads .Values.db.host, which is not set; give it in values or set_values")
}
