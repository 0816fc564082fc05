package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

// Tally sums up the seeds of a run, which may be taken at the same time.
type Tally struct {
	mu sync.Mutex
	// outcomes counts the steps by their kind and the verdict of their real run.
	outcomes map[string]int
	steps    int
	faults   []string
}

func (t *Tally) addStep(outcome string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.outcomes == nil {
		t.outcomes = map[string]int{}
	}
	t.outcomes[outcome]++
	t.steps++
}

func (t *Tally) addFault(fault string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, fault)
}

// String gives the counts, and a line for each fault.
func (t *Tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var counts []string
	for _, outcome := range slices.Sorted(maps.Keys(t.outcomes)) {
		counts = append(counts, fmt.Sprintf("%s %d", outcome, t.outcomes[outcome]))
	}
	total := fmt.Sprintf("%d steps, %d faults: %s", t.steps, len(t.faults), strings.Join(counts, ", "))
	return strings.Join(append([]string{total}, t.faults...), "\n")
}

// logf adds to the seed's journal, which is printed in one piece so that other seeds do not cut into it.
func (s *sequence) logf(format string, args ...any) { fmt.Fprintf(&s.journal, format+"\n", args...) }

// did logs an edit, unless it found nothing to act on.
func (s *sequence) did(prefix, what string) bool {
	if what != "" {
		s.logf("  %s%s", prefix, what)
	}
	return what != ""
}

// report fails the test for each fault, and logs what is needed to see its cause.
func (s *sequence) report(tr trial, faults []string) {
	if len(faults) == 0 {
		return
	}
	s.t.Fail()
	for _, fault := range faults {
		s.logf("  FAULT: %s", fault)
		line, _, _ := strings.Cut(fault, "\n")
		s.tally.addFault(fmt.Sprintf("seed %d step %d, %s: %.300s", s.seed, s.step, tr.module, line))
	}
	var previewed []string
	for _, diff := range scenario.Diffs(s.t, tr.check) {
		previewed = append(previewed, diff.Header+diff.Prepared)
	}
	s.logf("    reasons: %s", tr.run.Text("zarf.reasons"))
	s.logf("    check mode's diff: %q", previewed)
	s.logf("    the run wrote to: %q", written(tr.before.contents(), tr.after.contents()))
	s.logf("    the run kept: %q", kept(tr.run))
	s.logf("    releases before: %s", tr.before.releases())
	s.logf("    releases after: %s", tr.after.releases())
	s.logf("    replay: make soak SEED=%d STEPS=%d", s.seed, s.step)
}
