package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
)

// play answers the oldest request whenever nothing is due. A step's letter says what it is:
// . is converged, c changes, f fails, s is skipped, and k is converged until another's change knocks it.
func play(t *testing.T, kinds string, waits [][]int, parallel int, check func(s *Schedule, index int, action Action)) string {
	t.Helper()
	s := &Schedule{Parallel: parallel}
	for i, kind := range kinds {
		s.Steps = append(s.Steps, Step{Waits: waits[i], After: waits[i], Idle: kind == '.' || kind == 'k', Skipped: kind == 's'})
	}
	var log []string
	var asked []int
	for {
		for i, action, isDue := s.Next(); isDue; i, action, isDue = s.Next() {
			log = append(log, fmt.Sprint(action, i))
			if action == Apply || action == Preview {
				asked = append(asked, i)
			}
			check(s, i, action)
		}
		if s.Over() {
			return strings.Join(log, " ")
		}
		assert.Assert(t, len(asked) > 0, "stuck after %v", log)
		i := asked[0]
		asked = asked[1:]
		if s.Steps[i].phase == previewing {
			s.Previewed(i, kinds[i] == '.')
		} else {
			s.Applied(i, true, kinds[i] == 'f')
		}
		log = append(log, "|")
	}
}

func TestSchedule(t *testing.T) {
	chain, free := [][]int{nil, {0}, {1}, {2}}, make([][]int, 4)
	for name, c := range map[string]struct {
		kinds    string
		waits    [][]int
		parallel int
		want     string
	}{
		"converged":                      {"...", chain, 1, "accept0 accept1 accept2"},
		"a change is followed by a look": {".c..", chain, 1, "accept0 apply1 | preview2 preview3 | accept2 | accept3"},
		"which waits for the last":       {"c.c.", chain, 1, "apply0 | preview1 | accept1 apply2 | preview3 | accept3"},
		"and may find work":              {"ck.", chain, 1, "apply0 | preview1 preview2 | apply1 | | preview2 | accept2"},
		"side by side, up to the limit":  {"ccc", free, 2, "apply0 apply1 | apply2 | |"},
		"a failure blocks what waits":    {"f.c", chain, 1, "apply0 | block1 block2"},
		"what is running finishes":       {"fcc.", free, 2, "apply0 apply1 accept3 | block2 |"},
		"a skipped step keeps the order": {"csc", chain, 4, "apply0 | skip1 apply2 |"},
		"and passes a failure on":        {"fs.", chain, 1, "apply0 | skip1 block2"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, play(t, c.kinds, c.waits, c.parallel, func(*Schedule, int, Action) {}), c.want)
		})
	}
}

func TestAnyGraphEndsAndKeepsTheRules(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var kinds []byte
		var waits [][]int
		for i := range 1 + random.IntN(8) {
			kinds, waits = append(kinds, "...cccksf"[random.IntN(9)]), append(waits, random.Perm(i)[:random.IntN(i+1)])
		}
		play(t, string(kinds), waits, 1+random.IntN(3), func(s *Schedule, index int, action Action) {
			unfinished := slices.ContainsFunc(waits[index], func(j int) bool { return s.Steps[j].phase != done || s.Steps[j].failed })
			switch action {
			case Apply:
				assert.Assert(t, !unfinished && !s.stopped && len(s.Applying()) <= s.Parallel, "%s %v", kinds, waits)
			case Accept:
				assert.Assert(t, !unfinished && !s.Steps[index].stale, "%s %v", kinds, waits)
			}
		})
	}
}

func TestAnImporterIsNotPreviewedBesideItsProvider(t *testing.T) {
	s := &Schedule{Parallel: 1, Steps: []Step{{}, {After: []int{0}, Idle: true}, {After: []int{1}, Providers: []int{1}, Idle: true}}}
	due := func() (actions []string) {
		for i, action, isDue := s.Next(); isDue; i, action, isDue = s.Next() {
			actions = append(actions, fmt.Sprint(action, i))
		}
		return actions
	}
	assert.DeepEqual(t, due(), []string{"apply0"})
	s.Applied(0, true, false)
	assert.DeepEqual(t, due(), []string{"preview1"})
	s.Previewed(1, true)
	assert.DeepEqual(t, due(), []string{"accept1", "preview2"})
}
