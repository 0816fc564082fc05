package shipment

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/shipment"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// shownVolumes bounds the damaged ones that the reasons name.
const shownVolumes = 20

// observed is all that the plan depends on.
type observed struct {
	*shipment.Found
	folder string
	// unwritable says why this user cannot write to the folder.
	unwritable error
}

type plan struct{ flow.Verdict }

func decide(seen observed) (decided plan) {
	because := func(reason, detail string) {
		decided.Reasons = append(decided.Reasons, module.Reason{Reason: reason, Detail: detail})
	}
	switch {
	case seen.Manifest == nil:
		because("missing", seen.folder+" holds no shipment")
	case !seen.IsWanted:
		because("different", seen.folder+" holds a shipment of other packages, or for other holdings or volumes")
	case len(seen.Damage) > 0:
		for _, damage := range phrase.Abridge(seen.Damage, shownVolumes) {
			because("damaged", damage)
		}
	case !seen.IsSignedAsWanted:
		because("signature", "the shipment in "+seen.folder+" is not signed as signing_key says")
	case seen.Unfinished:
		because("unfinished", "a run that was killed has left files in "+seen.folder)
	default:
		return decided
	}
	decided.Refusal = seen.unwritable
	return decided
}

// listing is a shipment as --diff shows it.
func listing(manifest *shipment.Manifest, isSigned bool) string {
	if manifest == nil {
		return ""
	}
	var text strings.Builder
	for _, listed := range manifest.Packages {
		fmt.Fprintf(&text, "%s %s: %d of its %d bytes\n",
			listed.Label, listed.Architecture, listed.SizeShipped, listed.Size)
	}
	fmt.Fprintf(&text, "%s, %d bytes\nsigned: %t\n", count(len(manifest.Volumes), "volume"), manifest.Size(), isSigned)
	return text.String()
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
