package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
)

// Preview is a site's first answer.
type Preview struct {
	Host string
	Answer
	// Settings are filled in by Agree.
	Settings Settings
}

// Agree reads each site's settings, and returns those of the fleet.
// A site whose variables Ansible could not evaluate has none, and has failed its preview.
func Agree(previews []Preview) (Settings, error) {
	var first *Preview
	for i := range previews {
		p := &previews[i]
		if p.Variables == nil {
			continue
		}
		settings, err := ReadSettings(p.Variables)
		if err != nil {
			return Settings{}, fmt.Errorf("the variables of %s are wrong: %w", p.Host, err)
		}
		p.Settings = settings
		first = cmp.Or(first, p)
		if name := settings.disagreement(first.Settings); name != "" {
			return Settings{}, fmt.Errorf("%s differs between %s and %s, and is for the whole rollout; "+
				"set it once, with -e or for the group clusters", name, first.Host, p.Host)
		}
	}
	if first == nil {
		return ReadSettings(nil)
	}
	return first.Settings, nil
}

// Refused is a rollout that cannot begin, as its settings are wrong.
func Refused(previews []Preview, why error) *State {
	state := &State{Halt: "The rollout did not begin, and no site was changed: " + why.Error()}
	for _, p := range previews {
		state.Sites = append(state.Sites, Site{Host: p.Host, Outcome: Pending, Packages: []Versions{}})
	}
	return state
}

// Begin judges the previews. reviewed is nil unless a plan binds the run.
func Begin(previews []Preview, fleet Settings, groups map[string][]string, reviewed *Plan) *State {
	hosts := make([]string, len(previews))
	for i, p := range previews {
		hosts[i] = p.Host
	}
	waves, err := Assign(fleet.Waves, hosts, groups)
	if err != nil {
		return Refused(previews, err)
	}
	state := &State{MaxFailures: fleet.MaxFailures, Orders: map[string]Order{}}
	for _, p := range previews {
		site := p.site(waves[p.Host])
		state.Sites = append(state.Sites, site)
		if site.Outcome == Pending {
			state.Orders[p.Host] = p.order()
		}
	}
	if left := state.With(LeftOut); len(left) > 0 {
		state.Warnings = append(state.Warnings, fmt.Sprintf("No wave takes %s (%s). To include every site, "+
			"end %s with all.", countSites(len(left)), hostsOf(left), WavesVariable))
	}
	if ailing := slices.DeleteFunc(state.With(OK), func(site Site) bool { return site.Msg == "" }); len(ailing) > 0 {
		state.Warnings = append(state.Warnings, fmt.Sprintf("These sites have the release, and are not healthy now: "+
			"%s. The report says why. That does not halt the rollout, so stop it if the release is the cause.",
			hostsOf(ailing)))
	}
	if reviewed != nil {
		state.bind(reviewed, previews, fleet)
	}
	state.haltOnFailures("before any site was changed")
	return state
}

func (p Preview) changes() bool {
	return slices.ContainsFunc(p.Findings.Plan, planfile.Package.Changes)
}

func (p Preview) order() Order {
	if !p.changes() && !p.Findings.Unproven {
		// With no soak and no gate, it must change nothing.
		return Order{Plan: p.Findings.Plan, Digest: p.Findings.PlanDigest, OnlyLabels: true}
	}
	return Order{Plan: p.Findings.Plan, Soaks: p.Settings.Soak > 0, Gate: p.Settings.Gate}
}

func (p Preview) site(wave int) Site {
	found := p.Findings
	site := Site{
		Host: p.Host, Cluster: found.Cluster, Wave: wave, Outcome: Pending, PlanDigest: found.PlanDigest,
		Packages: append([]Versions{}, found.Versions...),
	}
	switch {
	case wave == 0:
		site.Outcome = LeftOut
		site.Msg = "No wave takes it."
	case p.Failed || p.Step != StepPreview:
		site.fail(StepPreview, p.Answer)
	case found.Unproven:
		site.Msg = "An earlier run began on it, and it has not passed its soak and gate."
	case !p.changes() && !found.LacksLabel:
		site.Outcome = OK
		if len(found.Unhealthy) > 0 {
			site.Msg = "It is done, but is not healthy now: " + strings.Join(phrase.Abridge(found.Unhealthy, 3), " ")
		}
	}
	return site
}
