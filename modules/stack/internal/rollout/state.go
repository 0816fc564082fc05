package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
)

// Outcome is where a site stands.
type Outcome string

// The outcomes.
const (
	// OK is a site that was done before this run, and Passed one that this run has taken through all its steps.
	OK     Outcome = "ok"
	Passed Outcome = "passed"
	// Pending is a site whose wave has not begun, and Running one whose wave has not ended.
	Pending Outcome = "pending"
	Running Outcome = "running"
	LeftOut Outcome = "left-out"

	RolledBack  Outcome = "rolled-back"
	Failed      Outcome = "failed"
	Unreachable Outcome = "unreachable"
)

// WorstFirst lists the outcomes.
var WorstFirst = []Outcome{Failed, RolledBack, Unreachable, Running, Pending, LeftOut, Passed, OK}

// IsFailure says that the outcome counts against zarf_rollout_max_failures.
func (o Outcome) IsFailure() bool { return o == RolledBack || o == Failed || o == Unreachable }

// Site is one host of the fleet, as the report shows it.
type Site struct {
	Host    string `json:"host"`
	Cluster string `json:"cluster"`
	// Wave is 0 for a site that is left out.
	Wave    int     `json:"wave"`
	Outcome Outcome `json:"outcome"`
	// FailedAt names a step.
	FailedAt   string     `json:"failedAt"`
	Msg        string     `json:"msg"`
	PlanDigest string     `json:"planDigest"`
	Packages   []Versions `json:"packages"`
}

// State is a rollout between two waves.
type State struct {
	Sites []Site
	// Orders has one for each site that is pending or running.
	Orders      map[string]Order
	MaxFailures int
	// Halt says why no further wave starts, and is empty if nothing has halted the rollout.
	Halt     string
	Warnings []string
}

// With returns the sites that have the outcome.
func (s *State) With(outcome Outcome) []Site {
	return slices.DeleteFunc(slices.Clone(s.Sites), func(site Site) bool { return site.Outcome != outcome })
}

// Failures returns the sites that count against zarf_rollout_max_failures.
func (s *State) Failures() []Site {
	return slices.DeleteFunc(slices.Clone(s.Sites), func(site Site) bool { return !site.Outcome.IsFailure() })
}

// WavesLeft counts the waves that have a pending or a running site.
func (s *State) WavesLeft() int {
	waves := map[int]bool{}
	for _, site := range s.Sites {
		if site.Outcome == Pending || site.Outcome == Running {
			waves[site.Wave] = true
		}
	}
	return len(waves)
}

// Tally reads as "3 sites: 1 rolled-back, 2 pending".
func (s *State) Tally() string {
	var counts []string
	for _, outcome := range WorstFirst {
		if sites := s.With(outcome); len(sites) > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", len(sites), outcome))
		}
	}
	return countSites(len(s.Sites)) + ": " + strings.Join(counts, ", ")
}

func countSites(number int) string {
	if number == 1 {
		return "1 site"
	}
	return fmt.Sprintf("%d sites", number)
}

// Finding says what became of a site that failed, in one line for a terminal, which a cluster's text must not drive.
func (s Site) Finding() string {
	text := fmt.Sprintf("%s (wave %d) failed its %s", s.Host, s.Wave, s.FailedAt)
	switch s.Outcome {
	case RolledBack:
		text += ", and was rolled back"
	case Unreachable:
		text = fmt.Sprintf("%s (wave %d) was unreachable in its %s", s.Host, s.Wave, s.FailedAt)
	case Running:
		text = fmt.Sprintf("%s (wave %d) did not finish", s.Host, s.Wave)
	}
	isGap := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	return strings.Join(strings.FieldsFunc(text+": "+s.Msg, isGap), " ")
}

// ListWaves has a line for each of the first waves of some sites.
func ListWaves(sites []Site) string {
	const shown = 10
	byWave := map[int][]Site{}
	for _, site := range sites {
		byWave[site.Wave] = append(byWave[site.Wave], site)
	}
	var lines []string
	for _, wave := range slices.Sorted(maps.Keys(byWave)) {
		lines = append(lines, fmt.Sprintf("wave %d: %s", wave, hostsOf(byWave[wave])))
	}
	return strings.Join(phrase.Abridge(lines, shown), "\n")
}

// hostsOf names some of the sites, and counts the rest.
func hostsOf(sites []Site) string {
	const shown = 10
	names := make([]string, len(sites))
	for i, site := range sites {
		names[i] = site.Host
	}
	return strings.Join(phrase.Abridge(names, shown), ", ")
}
