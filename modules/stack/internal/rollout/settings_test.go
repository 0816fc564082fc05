package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func variables(t testing.TB, text string) map[string]any {
	t.Helper()
	found, err := params.Object([]byte("{" + strings.ReplaceAll(text, `"_`, `"zarf_rollout_`) + "}"))
	assert.NilError(t, err)
	return found
}

func TestSettings(t *testing.T) {
	usual := []Wave{{Count: 1}, {Percent: 10}, {Percent: 100}}
	for text, want := range map[string]Settings{
		``: {Waves: usual, Rollback: true},
		`"_soak": "", "_gate": null, "_ticket": null, "_gate_url": null`: {Waves: usual, Rollback: true},
		`"_waves": [1, "10%", "100%"], "_soak": 90, "_rollback": "no"`:   {Waves: usual, Soak: 90 * time.Second},
		`"_waves": "[1, '10%', \"100%\"]", "_rollback": false`:           {Waves: usual},
		`"_waves": "1,10%,100%", "_max_failures": "2", "_rollback": 0`:   {Waves: usual, MaxFailures: 2},
		`"_waves": 3, "_soak": "1h", "_gate": "a.yml", "_plan": "p"`:     {Waves: []Wave{{Count: 3}}, Soak: time.Hour, Gate: "a.yml", Plan: "p", Rollback: true},
		`"_waves": ["lab", "2.5%", "inf"]`:                               {Waves: []Wave{{Group: "lab"}, {Percent: 2.5}, {Group: "inf"}}, Rollback: true},
	} {
		got, err := ReadSettings(variables(t, text))
		assert.NilError(t, err, text)
		assert.DeepEqual(t, got, want)
	}
}

func TestBadSettings(t *testing.T) {
	for text, want := range map[string]string{
		`"_waves": []`:            "zarf_rollout_waves: it lists no wave",
		`"_waves": "[]"`:          "it lists no wave",
		`"_waves": {"lab": 1}`:    "it lists no wave",
		`"_waves": [0]`:           `"0" is not a wave`,
		`"_waves": ["-1"]`:        `"-1" is not a wave`,
		`"_waves": [0.1]`:         `"0.1" is not a wave`,
		`"_waves": [true]`:        `"True" is not a wave`,
		`"_waves": [["a", "b"]]`:  "is not a wave",
		`"_waves": [1, ""]`:       `"" is not a wave`,
		`"_waves": ["0%"]`:        "0% is not a percentage above 0",
		`"_waves": ["150%"]`:      "150% is not a percentage",
		`"_waves": ["nan%"]`:      "nan% is not a percentage",
		`"_soak": "ten minutes"`:  "zarf_rollout_soak: ",
		`"_soak": -5`:             "is negative",
		`"_max_failures": -1`:     "zarf_rollout_max_failures: -1 is not a number of sites",
		`"_max_failures": "10%"`:  "10% is not a number of sites",
		`"_rollback": "maybe"`:    "zarf_rollout_rollback: ",
		`"_gate": [{"fail": {}}]`: "zarf_rollout_gate: it must be the path of one file",
		`"_plan": ""`:             "zarf_rollout_plan is empty",
		`"_wave": null`:           "did you mean zarf_rollout_waves?",
		`"_plan_file": null`:      "did you mean zarf_rollout_plan?",
	} {
		_, err := ReadSettings(variables(t, text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestAssign(t *testing.T) {
	hosts := strings.Split("a b c d e f g h", " ")
	groups := map[string][]string{"all": hosts, "lab": {"h", "other"}, "pilot": {"b", "h"}, "empty": {"other"}}
	for waves, want := range map[string]string{
		`[1, "10%", "100%"]`:      "12333333",
		`[1, "40%"]`:              "12223334",
		`[3]`:                     "11122233",
		`[20]`:                    "11111111",
		`["lab", "pilot", "all"]`: "32333331",
		`["pilot", "lab", "all"]`: "31333331",
		`["empty", "lab", "50%"]`: "33334442",
		`["lab", "pilot"]`:        "02000001",
		`["lab", "pilto"]`:        "the inventory has no group pilto; did you mean pilot?",
		`["100%", "pilto"]`:       "the inventory has no group pilto",
		`["empty"]`:               "none of the groups [empty] has a site",
	} {
		settings, err := ReadSettings(variables(t, `"_waves": `+waves))
		assert.NilError(t, err)
		assigned, err := Assign(settings.Waves, hosts, groups)
		if err != nil {
			assert.ErrorContains(t, err, want)
			continue
		}
		got := ""
		for _, host := range hosts {
			got += fmt.Sprint(assigned[host])
		}
		assert.Equal(t, got, want, waves)
	}
}
