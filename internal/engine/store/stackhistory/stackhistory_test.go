package stackhistory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"
	"k8s.io/client-go/kubernetes/fake"
)

func TestFormat1OpensWhole(t *testing.T) {
	text, err := os.ReadFile("testdata/format-1.json")
	assert.NilError(t, err)
	h, err := format.Parse(text, "it")
	assert.NilError(t, err)
	assert.DeepEqual(t, h.Standing(), Standing{Number: 1, Label: "2026.1", Outcome: RolledBack})
	shop := ID{"shop", "staging"}
	assert.DeepEqual(t, DeploysOf(shop, h), []Package{{
		Deploy: Deploy{shop, "1.0.0", "aa", 1}, Mark: "0123456789abcdef", Record: "0a4c9b7e",
		LeftComponents: []string{"old"}, LeftReleases: []string{"staging/old"},
	}})
	// Every field of the sample is known, and is written as it was read.
	again, err := json.Marshal(h)
	assert.NilError(t, err)
	var before, after any
	assert.NilError(t, errors.Join(json.Unmarshal(text, &before), json.Unmarshal(again, &after)))
	assert.DeepEqual(t, after, before)
}

// at is a stack whose one package has this mark, or that has none.
func at(mark string) State {
	if mark == "" {
		return State{}
	}
	return State{Packages: []Package{{Mark: mark}}}
}

// play takes words such as "a>b", a deploy from a to b with the label b. It may end in ! if it failed, in ~ if it was
// undone, and in ? if it was killed. "b<1" is a rollback from b to run 1, and "a=x" a task with the label x that is ok.
func play(script string) *History {
	h := &History{}
	for word := range strings.FieldsSeq(script) {
		outcome := cmp.Or(map[byte]string{'!': Failed, '~': RolledBack, '?': Unfinished}[word[len(word)-1]], Succeeded)
		word = strings.TrimRight(word, "!~?")
		place := strings.IndexAny(word, "<=>")
		from, to := word[:place], word[place+1:]
		run := Run{Summary: Summary{Action: ActionDeploy, Label: to}, AllOrNothing: true}
		switch word[place] {
		case '=':
			h.Confirm(run.Summary, at(from))
			continue
		case '<':
			number, _ := strconv.Atoi(to)
			to = h.Numbered(number).Label
			run.Summary = Summary{Action: ActionRollback, Label: to, ReturnedTo: &number}
		}
		if number := h.Open(run, at(from)).Number; outcome != Unfinished {
			h.Close(number, outcome, at(to))
		}
	}
	return h
}

func TestWhereAStackStands(t *testing.T) {
	// Each is the number of runs, and then the number, the label and the way back.
	for script, want := range map[string]string{
		"":                "0: 0  none",
		">a":              "1: 1 a 0",
		">a a>b":          "2: 2 b 1",
		"a>b":             "2: 2 b 1",
		">a x>b":          "3: 3 b 2",
		">a!":             "1: 0  0",
		">a! a>a":         "2: 2 a 0",
		">a~":             "1: 0  none",
		">a a>b~":         "2: 1 a 0",
		">a a>b~ a>c":     "3: 3 c 1",
		">a a>b?":         "2: 0  1",
		">a a>b! x>c":     "3: 3 c 1",
		">a a>b b>c c<2":  "4: 4 b 1",
		">a a>b b>c c<1!": "4: 0  1",
		">a a=a":          "1: 1 a 0",
		">a a=":           "1: 1 a 0",
		">a a=x":          "1: 1 x none",
		">a a=x a=a":      "1: 1 a 0",
		">a b=x":          "2: 2 x none",
		"a=x":             "1: 1 x none",
		"a=":              "0: 0  none",
		"=x":              "0: 0  none",
		">a a>b? b=b":     "3: 3 b 1",
	} {
		h := play(script)
		standing, back := h.Standing(), "none"
		if standing.Previous != nil {
			back = strconv.Itoa(*standing.Previous)
		}
		assert.Check(t, is.Equal(fmt.Sprintf("%d: %d %s %s", len(h.Runs), standing.Number, standing.Label, back), want), script)
	}
}

func TestWhatOutlastsTheTenRuns(t *testing.T) {
	h := play(">a a>b" + strings.Repeat(" b>c~", 2*Length))
	assert.Assert(t, is.Len(h.Shown(), Length))
	assert.Equal(t, h.Standing().Number, 2, "failures do not push out the run at which it stands")
	assert.Assert(t, h.Numbered(1) != nil, "nor the way back from that")

	h = play(">a" + strings.Repeat(" a>b b>a", 4) + " a>c c<1")
	assert.Assert(t, h.Numbered(1) != nil, "a rollback does not push out the run to which it returns")
	assert.Assert(t, is.Len(play(">a"+strings.Repeat(" a>b b>a", Length)).Runs, Length))
}

func TestWhichRunsAFailureUndoesToo(t *testing.T) {
	for script, want := range map[string]int{">a a>b": 0, ">a a>b~": 0, ">a a>b?": 1, ">a a>b? x>b!": 2, ">a a>b? x>b": 0} {
		assert.Check(t, is.Len(play(script).Resumed(math.MaxInt), want), script)
	}
}

func TestARunThatIsOvertakenLosesNoOthersEntry(t *testing.T) {
	client, isFirst := fake.NewClientset(), true
	open := func(h *History) { h.Open(Run{}, State{}) }
	stored, err := Update(t.Context(), client, "platform", func(h *History) {
		if isFirst {
			isFirst = false
			_, err := Update(t.Context(), client, "platform", open)
			assert.NilError(t, err)
		}
		open(h)
	})
	assert.NilError(t, err)
	assert.Assert(t, is.Len(stored.Runs, 2))
}
