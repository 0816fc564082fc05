package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
)

const replan = "Run the playbook with --check and without " + PlanVariable + ", and review the new plan."

// bind holds each pending site to the reviewed plan. One that has moved halts the rollout, however many may fail.
// A site that is done writes nothing, so no plan need cover it.
func (s *State) bind(reviewed *Plan, previews []Preview, fleet Settings) {
	planned := map[string]PlannedSite{}
	for _, site := range reviewed.Sites {
		planned[site.Host] = site
	}
	var moved, otherSteps []Site
	for i, p := range previews {
		site := &s.Sites[i]
		if site.Outcome != Pending || s.Orders[p.Host].OnlyLabels {
			continue
		}
		was, isPlanned := planned[p.Host]
		why := was.objection(p, isPlanned)
		if why == "" {
			order := s.Orders[p.Host]
			order.Reviewed = was.Digest
			order.Digest = p.Findings.PlanDigest
			s.Orders[p.Host] = order
			if was.Steps != describeSteps(p.Settings) {
				otherSteps = append(otherSteps, *site)
			}
			continue
		}
		site.fail(StepPreview, Answer{Msg: why})
		delete(s.Orders, p.Host)
		// The reviewer has seen it counted as a failure.
		if !isPlanned || was.Digest != "" {
			moved = append(moved, *site)
		}
	}
	if len(moved) > 0 {
		s.Halt = fmt.Sprintf("The rollout halted before any site was changed, as the plan of %s no longer holds for "+
			"%s. %s%s", reviewed.Time, countSites(len(moved)), replan, listFindings(moved))
	}
	if waves := describeWaves(fleet); waves != reviewed.Waves {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The plan has the waves %s, and this run has %s.",
			reviewed.Waves, waves))
	}
	if len(otherSteps) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The soak, the gate or the rollback of %s is not the plan's.",
			hostsOf(otherSteps)))
	}
}

// objection says why a site's preview goes beyond what was reviewed, or nothing if it does not.
func (was PlannedSite) objection(p Preview, isPlanned bool) string {
	found := p.Findings
	switch {
	case !isPlanned:
		return "It is not in the plan."
	case was.Digest == "":
		return "The plan has no digest for it, as it could not be previewed then. " + replan
	case was.Digest == found.PlanDigest:
		return ""
	}
	reviewed, now := was.packages(), slices.Clone(found.Plan)
	if found.Unproven && (found.BegunWith == was.Digest || !p.changes()) {
		// What an earlier run has applied of the plan is no longer to do.
		for i, left := range now {
			planned, _ := planfile.Find(reviewed, left.Name)
			if left.Action == planfile.OK && left.Build == planned.Build {
				now[i] = planned
			}
		}
		reviewed = slices.DeleteFunc(reviewed, func(planned planfile.Package) bool {
			_, isLeft := planfile.Find(now, planned.Name)
			return planned.Action == planfile.Prune && !isLeft
		})
		if slices.Equal(reviewed, now) {
			return ""
		}
	}
	sentences := planfile.Moved(reviewed, now)
	if was.Cluster != found.Cluster {
		sentences = slices.Insert(sentences, 0,
			fmt.Sprintf("the cluster was %s, and is %s now", was.Cluster, found.Cluster))
	}
	if len(sentences) == 0 {
		sentences = []string{"the stack has another name or another order"}
	}
	return "Its digest is not the plan's: " + strings.Join(sentences, "; ") + "."
}
