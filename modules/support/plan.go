package support

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/modules/support/internal/archive"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const fileMode fs.FileMode = 0o600

// observed is all that the plan depends on.
type observed struct {
	path  string
	found present
	// wanted is the new bundle, and reached says that it has anything of the cluster.
	wanted  archive.Sums
	reached bool
}

type plan struct {
	flow.Verdict

	// keepAs is the name under which the earlier bundle stays.
	keepAs string
}

func decide(seen observed) (decided plan) {
	found := seen.found
	because := func(reason, detail string) {
		decided.Reasons = []module.Reason{{Reason: reason, Detail: seen.path + " " + detail}}
	}
	switch {
	case !found.exists:
		because("missing", "does not exist")
	case found.sums == nil:
		because("damaged", "is a bundle that is damaged")
	case !maps.Equal(found.sums, seen.wanted):
		because("different", "no longer says what the cluster does")
	case found.mode != fileMode:
		because("mode", fmt.Sprintf("has mode %#o, and not %#o", found.mode, fileMode))
	default:
		return decided
	}
	decided.Refusal = found.unwritable
	// The last bundle from before an outage may be the only evidence of its cause.
	if !seen.reached && len(found.sums) > len(seen.wanted) {
		decided.keepAs = found.spareName
		decided.Warnings = []string{"the cluster could not be read, so the earlier bundle is kept as " + decided.keepAs}
	}
	return decided
}

// listing is a bundle as --diff shows it.
func listing(sums archive.Sums) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(&text, "%.12s  %s\n", sums[name].Encoded(), name)
	}
	return text.String()
}
