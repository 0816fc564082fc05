package plan

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
)

// amendments says, by release, what Helm must not see in the revision that it starts from: values that it would reuse,
// as the task gives the chart none, and objects whose API is gone.
func amendments(seen *observed.Snapshot, deploy []string) map[string]flow.Amendment {
	found := map[string]flow.Amendment{}
	for _, name := range deploy {
		for _, release := range seen.Preview.Components[name].Releases {
			if release.Base == nil {
				continue
			}
			amendment := found[release.Key()]
			amendment.Revision = release.Base
			amendment.WithoutValues = amendment.WithoutValues || (release.NoValues && len(release.Base.Config) > 0)
			for _, object := range release.Unserved {
				amendment.Omit = append(amendment.Omit, kube.GuessRef(object, release.Namespace))
			}
			found[release.Key()] = amendment
		}
	}
	return found
}

// checkRenders refuses a release that cannot be rendered, unless what it lacks may still come.
// In a real run the earlier tasks have had their turn.
func (p *Plan) checkRenders(
	want *desired.Desired, component string, rendering *observed.Rendering,
) (warnings []string) {
	for _, release := range rendering.Releases {
		failure := release.Failure
		if failure == nil || supplied(want, failure.Missing) {
			continue
		}
		missing := strings.Join(phrase.Abridge(failure.Missing, 5), "; ")
		if failure.EarlierStep || (failure.EarlierTask && want.CheckMode) {
			warnings = append(warnings, fmt.Sprintf("unless an earlier task or step supplies what %s lacks (%s), "+
				"this task will fail: %v", release, missing, failure.Err))
		} else {
			p.refuse(inComponent(component,
				fmt.Errorf("rendering %s: %w. The render also went without: %s", release, failure.Err, missing)))
		}
	}
	return warnings
}

// addCapabilities makes a cause of each new answer that changes a render. The others are only noted in the receipt,
// unless they are a lookup's, whose answer may differ on every run.
func (s *status) addCapabilities(changes []observed.CapabilityChange) {
	for _, change := range changes {
		if change.Matters {
			s.causes = append(s.causes, because(reasonInput, "%s, which the chart of Helm release %s asks about",
				strings.Join(phrase.Abridge(change.Details, 5), ", "), change.Release)...)
		} else if !change.OnlyLookups {
			s.newAnswers = append(s.newAnswers, change)
		}
	}
}
