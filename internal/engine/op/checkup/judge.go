package checkup

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// shown is how many names a finding lists.
const shown = 10

const initCure = "Run zarf_init, which repairs it."

// judge collects the findings.
type judge struct {
	*Facts
	findings Findings
}

// Judge is pure. It finds nothing in a sound cluster.
func Judge(facts *Facts) Findings {
	j := &judge{Facts: facts}
	if facts.Err != nil {
		j.find(Unchecked, Unknown, "Restore the way to the cluster, and run the check-up again.",
			"Nothing was checked: %s", sentence(facts.Err.Error()))
		return j.findings
	}
	// The agent's image comes from the registry, so that is the one to cure first.
	j.state()
	j.registry()
	j.agent()
	j.pullSecrets()
	j.git()
	j.releases()
	j.locks()
	j.unread()
	slices.SortStableFunc(j.findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(worstFirst, a.Severity), slices.Index(worstFirst, b.Severity))
	})
	return j.findings
}

func (j *judge) find(id ID, severity Severity, cure, problem string, args ...any) {
	j.findings = append(j.findings, Finding{id, severity, fmt.Sprintf(problem, args...), cure})
}

func criticalIf(isCritical bool) Severity {
	if isCritical {
		return Critical
	}
	return Warning
}

func list(names []string) string { return strings.Join(phrase.Abridge(names, shown), ", ") }

// sentence ends another program's message with one full stop.
func sentence(message string) string { return strings.TrimRight(message, ". \n") + "." }

func (j *judge) state() {
	switch {
	case !j.StateMissing:
	case j.Agent.isExpected() || j.Registry.isExpected():
		j.find(ZarfStateLost, Critical,
			"Restore the Secret from a backup. Without one, run zarf_init, which generates new passwords, "+
				"and then the task of each package.",
			"The Secret zarf/zarf-state is gone, though zarf's agent or registry is still installed.")
	default:
		j.find(ZarfNotInitialised, Warning,
			"Run zarf_init, unless every package here is deployed with connected: true.",
			"zarf has not initialised this cluster: there is no Secret zarf/zarf-state.")
	}
}

// missingRight is in the API server's refusal, which a port-forward or an exec passes on only as text.
var missingRight = regexp.MustCompile(`User ".*" cannot (\w+) resource "([^"]+)"`)

func isDenied(err error) bool { return err != nil && missingRight.MatchString(err.Error()) }

// unread has one finding for all that the user may not read, and one for each other failure.
func (j *judge) unread() {
	denied, rights, failures := map[string]bool{}, map[string]bool{}, map[string]error{}
	for _, unread := range j.Unread {
		if right := missingRight.FindStringSubmatch(unread.Err.Error()); right != nil {
			denied[unread.What] = true
			rights[right[1]+" on "+right[2]] = true
		} else {
			failures[unread.What] = unread.Err
		}
	}
	if len(denied) > 0 {
		j.find(Unchecked, Unknown,
			"Run the check-up as an administrator, or grant this user "+joinKeys(rights, ", ")+".",
			"This user lacks the rights to check these: %s.", joinKeys(denied, "; "))
	}
	for _, what := range slices.Sorted(maps.Keys(failures)) {
		j.find(Unchecked, Unknown, "Correct that, and run the check-up again.",
			"Could not check %s: %s", what, sentence(kube.Explain(failures[what]).Error()))
	}
}

func joinKeys(set map[string]bool, separator string) string {
	return strings.Join(slices.Sorted(maps.Keys(set)), separator)
}
