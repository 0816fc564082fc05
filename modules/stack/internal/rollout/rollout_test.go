package rollout

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
)

// A fleet is a letter for each site, which says how it behaves:
//
//	.  takes the release     o  is done             r  has it, and is unproven
//	u  is unreachable        p  fails its preview   d  fails its deploy
//	s  fails its soak        g  fails its gate      l  is lost in its gate
//	n  is done, but for the new label
func previewsOf(t testing.TB, fleet, settings string) (previews []Preview) {
	for i, kind := range fleet {
		host := fmt.Sprint("site", i+1)
		p := Preview{Host: host, Answer: Answer{Step: StepPreview, Variables: variables(t, `"_soak": 60, "_gate": "/gate.yml",`+settings)}}
		p.Findings = Findings{Cluster: host, PlanDigest: "sha256:" + host, Unproven: kind == 'r', PlanDetails: "== shop", Plan: []planfile.Package{
			{Action: planfile.Deploy, Name: "db", Version: "2", Build: "b1", Digest: "d1"},
			{Action: planfile.Deploy, Name: "shop", Version: "2", Build: "b2", Digest: "d2"},
		}}
		switch kind {
		case 'o', 'r', 'n':
			converge(&p, 0, 1)
			p.Findings.LacksLabel = kind == 'n'
		case 'u', 'p':
			p.Failed, p.Msg, p.Findings = true, "no\x1b[2J\nway", Findings{Unreachable: kind == 'u'}
		}
		previews = append(previews, p)
	}
	return previews
}

func converge(p *Preview, places ...int) {
	p.Findings.PlanDigest = "sha256:later"
	for _, at := range places {
		p.Findings.Plan[at].Action, p.Findings.Plan[at].Digest = planfile.OK, "later"
	}
}

func answersOf(kind byte) (answers []Answer) {
	for _, step := range []string{StepDeploy, StepSoak, StepGate} {
		switch {
		case kind == step[0]:
			return append(answers, Answer{Step: step, Failed: true, Msg: "broken", Findings: Findings{RolledBack: true}})
		case kind == 'l' && step == StepGate:
			return answers
		}
		answers = append(answers, Answer{Step: step, Findings: Findings{Passed: step == StepGate || kind == 'n'}})
	}
	return answers
}

func begin(t testing.TB, previews []Preview, reviewed *Plan) *State {
	t.Helper()
	fleet, err := Agree(previews)
	assert.NilError(t, err)
	return Begin(previews, fleet, map[string][]string{"lab": {"site1"}}, reviewed)
}

// simulate returns the end of a rollout, and the size of each wave that ran.
func simulate(t testing.TB, fleet, settings string) (state *State, sizes []int) {
	state = begin(t, previewsOf(t, fleet, settings), nil)
	for wave, orders := state.StartWave(); wave > 0; wave, orders = state.StartWave() {
		sizes = append(sizes, len(orders))
		text, err := json.Marshal(state) // As it travels through Ansible.
		assert.NilError(t, err)
		state = &State{}
		assert.NilError(t, json.Unmarshal(text, state))
		answers := map[string][]Answer{}
		for i, site := range state.Sites {
			if _, isOrdered := orders[site.Host]; isOrdered {
				answers[site.Host] = answersOf(fleet[i])
			}
		}
		state.EndWave(answers)
	}
	return state, sizes
}

func outcomes(state *State) (letters string) {
	for _, site := range state.Sites {
		letters += map[Outcome]string{OK: "o", Passed: "+", Pending: ".", LeftOut: "-", RolledBack: "b", Failed: "F", Unreachable: "U"}[site.Outcome]
	}
	return letters
}

func TestRollouts(t *testing.T) {
	const waves, one = `"_waves": [1, 2, "100%"]`, `, "_max_failures": 1`
	for name, c := range map[string]struct{ fleet, settings, want, halt string }{
		"all is well":              {".....", waves, "+++++", ""},
		"nothing to do":            {"ooooo", waves, "ooooo", ""},
		"the canary's deploy":      {"d....", waves, "b....", "after wave 1, as 1 site failed and zarf_rollout_max_failures is 0.\n- site1 (wave 1) failed its deploy, and was rolled back: broken"},
		"a soak":                   {".s...", waves, "+b+..", "site2 (wave 2) failed its soak"},
		"the last gate":            {"....g", waves, "++++b", "site5 (wave 3) failed its gate"},
		"lost in its gate":         {"l....", waves, "U....", "site1 (wave 1) was unreachable in its gate"},
		"a late site's preview":    {"....p", waves, "....F", "before any site was changed, as 1 site failed and zarf_rollout_max_failures is 0.\n- site5 (wave 3) failed its preview: no [2J way"},
		"a late site unreachable":  {"....u", waves, "....U", "site5 (wave 3) was unreachable in its preview"},
		"a failure that is let by": {"g....", waves + one, "b++++", ""},
		"a whole wave unreachable": {"u....", waves + one, "U++++", ""},
		"failures add up":          {"g.s..", waves + one, "b+b..", "after wave 2, as 2 sites failed"},
		"with the unreachable":     {"d...u", waves + one, "b...U", "after wave 1, as 2 sites failed"},
		"resumed":                  {"oro..", waves, "o+o++", ""},
		"only a label":             {"n.n", waves, "o+o", ""},
		"left out":                 {"..u", `"_waves": ["lab"]`, "+--", ""},
		"no such group":            {"..", `"_waves": ["lap"]`, "..", "did not begin, and no site was changed: zarf_rollout_waves: the inventory has no group lap"},
	} {
		t.Run(name, func(t *testing.T) {
			state, _ := simulate(t, c.fleet, c.settings)
			assert.Equal(t, outcomes(state), c.want)
			assert.Equal(t, state.Halt == "", c.halt == "", state.Halt)
			assert.Assert(t, cmp.Contains(state.Halt, c.halt))
			assert.Equal(t, len(state.Warnings) > 0, strings.Contains(c.want, "-"))
		})
	}
}

func TestASitePassesOnlyIfItSaysSo(t *testing.T) {
	for name, answers := range map[string][]Answer{
		"no answer":    nil,
		"no verdict":   {{Step: StepDeploy}, {Step: StepSoak}, {Step: StepGate}},
		"with no soak": {{Step: StepDeploy}, {Step: StepGate, Findings: Findings{Passed: true}}},
	} {
		state := begin(t, previewsOf(t, ".", `"_waves": 1`), nil)
		state.StartWave()
		state.EndWave(map[string][]Answer{"site1": answers})
		assert.Equal(t, len(state.Failures()), 1, name)
	}
}

func TestASiteThatIsDoneButUnhealthyIsAWarning(t *testing.T) {
	previews := previewsOf(t, "oo.", `"_waves": 1`)
	previews[1].Findings.Unhealthy = []string{"web is not ready."}
	state := begin(t, previews, nil)
	assert.Equal(t, outcomes(state)+state.Halt, "oo.")
	assert.Assert(t, cmp.Contains(state.Warnings[0], "not healthy now: site2."))
	assert.Assert(t, cmp.Contains(state.Sites[1].Msg, "web is not ready."))
}

func TestSitesMustAgreeOnWhatIsForTheFleet(t *testing.T) {
	previews := previewsOf(t, "...", `"_waves": 1`)
	previews[0].Variables, previews[2].Variables["zarf_rollout_soak"] = nil, "5m"
	_, err := Agree(previews)
	assert.NilError(t, err)
	previews[2].Variables["zarf_rollout_max_failures"] = "1"
	_, err = Agree(previews)
	assert.ErrorContains(t, err, "zarf_rollout_max_failures differs between site2 and site3")
}

func TestFiveHundredSites(t *testing.T) {
	const waves = `"_waves": [1, "10%", "100%"], "_max_failures": 2`
	state, sizes := simulate(t, strings.Repeat(".", 500), waves)
	assert.DeepEqual(t, sizes, []int{1, 50, 449})
	assert.Equal(t, state.Tally(), "500 sites: 500 passed")

	state, sizes = simulate(t, "."+strings.Repeat(".........s", 5)+strings.Repeat(".", 448)+"u", waves)
	assert.DeepEqual(t, sizes, []int{1, 50})
	assert.Equal(t, state.Tally(), "500 sites: 5 rolled-back, 1 unreachable, 448 pending, 46 passed")
	assert.Assert(t, cmp.Contains(state.Halt, "\n- and 1 more"))

	state, sizes = simulate(t, "o"+strings.Repeat("oooooooor.", 5)+strings.Repeat(".", 449), waves)
	assert.DeepEqual(t, sizes, []int{10, 449})
	assert.Equal(t, state.Tally(), "500 sites: 459 passed, 41 ok")
}

func BenchmarkFiveHundredSites(b *testing.B) {
	for b.Loop() {
		simulate(b, strings.Repeat(".", 500), `"_waves": [1, "10%", "100%"]`)
	}
}

const planned = `"_waves": [1], "_max_failures": 1`

func planText(t *testing.T) string {
	t.Helper()
	previews := previewsOf(t, "..u", planned)
	text, err := begin(t, previews, nil).PlanText(previews, previews[0].Settings, time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC))
	assert.NilError(t, err)
	return text
}

func TestThePlanIsWrittenAsItsSample(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.plan")
	assert.NilError(t, err, planText(t))
	assert.Equal(t, planText(t), string(sample))
	for text, want := range map[string]string{
		"": "not the whole plan", "Plan of the stack\nDigest: x\n": "not the whole plan", "[\n...\n": "not the whole plan",
		string(sample[:400]): "not the whole plan", "format: 2\nsites: {}\n...\n": "upgrade the collection",
	} {
		_, err := ParsePlan(text)
		assert.ErrorContains(t, err, want)
	}
}

func TestAPlanBindsTheRun(t *testing.T) {
	reviewed, err := ParsePlan(planText(t))
	assert.NilError(t, err)
	halfway := func(p *Preview) {
		converge(p, 0)
		p.Findings.Unproven, p.Findings.BegunWith = true, "sha256:site1"
	}
	for name, c := range map[string]struct {
		fleet      string
		edit       func(*Preview)
		want, halt string
	}{
		"as planned":              {"..u", nil, "..U", ""},
		"fewer sites":             {".", nil, ".", ""},
		"done and unproven":       {"oru", nil, "o.U", ""},
		"stopped halfway":         {"..", halfway, "..", ""},
		"reachable only now":      {"...", nil, "..F", ""},
		"a site more":             {"..o.", nil, "..oF", "site4 (wave 4) failed its preview: It is not in the plan."},
		"converged by another":    {"..", func(p *Preview) { converge(p, 0) }, "F.", "db has been converged since"},
		"halfway, another plan":   {"..", func(p *Preview) { halfway(p); p.Findings.BegunWith = "other" }, "F.", "db has been converged since"},
		"halfway, and has moved":  {"..", func(p *Preview) { halfway(p); p.Findings.Plan[1].Digest = "d3" }, "F.", "the plan's: shop has other inputs"},
		"unproven, another build": {"r.", func(p *Preview) { p.Findings.Plan[1].Build = "b3" }, "F.", "the plan's: shop is another build"},
		"another cluster": {
			"..", func(p *Preview) { p.Findings.PlanDigest, p.Findings.Cluster = "x", "south" }, "F.", "the cluster was site1, and is south now",
		},
	} {
		t.Run(name, func(t *testing.T) {
			previews := previewsOf(t, c.fleet, planned)
			if c.edit != nil {
				c.edit(&previews[0])
			}
			state := begin(t, previews, reviewed)
			assert.Equal(t, outcomes(state), c.want)
			assert.Equal(t, state.Halt == "", c.halt == "", state.Halt)
			assert.Assert(t, cmp.Contains(state.Halt, c.halt))
			assert.Assert(t, cmp.Len(state.Warnings, 0))
			for _, p := range previews {
				if order, isPending := state.Orders[p.Host]; isPending {
					assert.Equal(t, order.Digest+" "+order.Reviewed, p.Findings.PlanDigest+" sha256:"+p.Host)
				}
			}
		})
	}
	hurried := begin(t, previewsOf(t, "..", `"_waves": ["100%"], "_soak": 0`), reviewed)
	assert.DeepEqual(t, hurried.Warnings, []string{
		"The plan has the waves [1], and this run has [100%].", "The soak, the gate or the rollback of site1, site2 is not the plan's.",
	})
}
