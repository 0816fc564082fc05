package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
)

const unfinished = "Its wave had begun when this was written. If the run has ended, run it again to resume."

// StartWave sets the next wave running, and returns its number and its sites' orders. It returns 0 if there is none.
func (s *State) StartWave() (wave int, orders map[string]Order) {
	pending, orders := s.With(Pending), map[string]Order{}
	if s.Halt != "" || len(pending) == 0 {
		return 0, orders
	}
	wave = slices.MinFunc(pending, func(a, b Site) int { return a.Wave - b.Wave }).Wave
	for i := range s.Sites {
		if site := &s.Sites[i]; site.Outcome == Pending && site.Wave == wave {
			site.Outcome = Running
			site.Msg = unfinished
			orders[site.Host] = s.Orders[site.Host]
		}
	}
	return wave, orders
}

// EndWave takes the answers of the running sites, by host. A site passes only if an answer says so.
func (s *State) EndWave(answers map[string][]Answer) {
	wave := 0
	for i := range s.Sites {
		if site := &s.Sites[i]; site.Outcome == Running {
			wave = site.Wave
			site.conclude(s.Orders[site.Host], answers[site.Host])
			delete(s.Orders, site.Host)
		}
	}
	s.haltOnFailures(fmt.Sprintf("after wave %d", wave))
}

func (s *Site) conclude(order Order, answers []Answer) {
	steps := []string{StepDeploy}
	if order.Soaks {
		steps = append(steps, StepSoak)
	}
	if order.Gate != "" {
		steps = append(steps, StepGate)
	}
	step := ""
	for _, step = range steps {
		at := slices.IndexFunc(answers, func(a Answer) bool { return a.Step == step })
		if at < 0 {
			break
		}
		answer := answers[at]
		if len(answer.Findings.Versions) > 0 {
			s.Packages = answer.Findings.Versions
		}
		if answer.Failed {
			s.fail(step, answer)
			return
		}
		if answer.Findings.Passed {
			s.Outcome = map[bool]Outcome{true: OK, false: Passed}[order.OnlyLabels]
			s.Msg = ""
			return
		}
	}
	s.fail(step, Answer{Findings: Findings{Unreachable: true}, Msg: "Ansible dropped the host before the step " +
		"had ended, as it does when a task cannot reach its host. The site was not rolled back, and the next run " +
		"takes it up again."})
}

func (s *Site) fail(step string, answer Answer) {
	s.FailedAt = step
	s.Msg = answer.why()
	switch {
	case answer.Findings.RolledBack:
		s.Outcome = RolledBack
	case answer.Findings.Unreachable:
		s.Outcome = Unreachable
	default:
		s.Outcome = Failed
	}
}

func (s *State) haltOnFailures(when string) {
	if failures := s.Failures(); s.Halt == "" && len(failures) > s.MaxFailures {
		s.Halt = fmt.Sprintf("The rollout halted %s, as %s failed and %s is %d.%s",
			when, countSites(len(failures)), MaxFailuresVariable, s.MaxFailures, listFindings(failures))
	}
}

func listFindings(sites []Site) string {
	const shown, width = 5, 600
	findings := make([]string, len(sites))
	for i, site := range sites {
		findings[i] = phrase.Clip(site.Finding(), width)
	}
	return "\n- " + strings.Join(phrase.Abridge(findings, shown), "\n- ")
}
