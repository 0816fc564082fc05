package converge

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/plan"
)

// What a message shows of the components and of the reasons, in characters. The result lists them all.
const (
	componentsWidth = 70
	reasonsWidth    = 140
)

// inThePast rewords the reasons that would contradict "deployed".
var inThePast = strings.NewReplacer("it is not deployed", "it was not deployed before",
	"it has not been deployed", "it had not been deployed")

// summarise gives each cause once. One that holds for only some of the deployed components names them.
func summarise(p *plan.Plan) string {
	var details, all []string
	holdsFor := map[string][]string{}
	for _, reason := range p.Reasons {
		// The message lists the companions, and their reasons would bury the cause.
		if reason.Reason == plan.ReasonCompanion {
			continue
		}
		details = appendNew(details, reason.Detail)
		if slices.Contains(p.Deploy, reason.Component) {
			all = appendNew(all, reason.Component)
			holdsFor[reason.Detail] = appendNew(holdsFor[reason.Detail], reason.Component)
		}
	}
	for i, detail := range details {
		if some := holdsFor[detail]; len(some) > 0 && len(some) < len(all) {
			details[i] = detail + " (" + phrase.Fit(some, ", ", componentsWidth) + ")"
		}
	}
	return phrase.Fit(details, "; ", reasonsWidth)
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
