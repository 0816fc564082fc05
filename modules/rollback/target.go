package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

// target chooses the deploy to return to. It is pure.
func target(p *parameters, past *history.History, now store.Contents) (*history.Entry, error) {
	switch {
	case now.Record == nil && p.Namespace == "":
		return nil, fmt.Errorf("%s is not deployed, so there is nothing to roll back; "+
			"zarf_package_info lists what is. If it was deployed with namespace, set that here too", p.Package)
	case now.Record == nil:
		return nil, fmt.Errorf("%s is not deployed with the namespace %s, "+
			"so there is nothing to roll back; zarf_package_info lists what is", p.Package, p.Namespace)
	case now.Record.Data.IsInitConfig():
		return nil, errors.New("an init package cannot be rolled back, since zarf's state and " +
			"the registry's own image go with its version; run zarf_init with the earlier package")
	}
	matching := slices.DeleteFunc(slices.Clone(past.Entries), func(entry *history.Entry) bool {
		return !p.names(entry)
	})
	good := slices.IndexFunc(matching, func(entry *history.Entry) bool { return entry.Outcome == history.Succeeded })
	switch {
	case len(matching) == 0:
		return nil, fmt.Errorf("the history of %s has no deploy with %s. %s", p.Package, p.asked(), choices(past))
	case good < 0:
		return nil, fmt.Errorf("no deploy of %s with %s has succeeded. %s", p.Package, p.asked(), choices(past))
	case p.ToIdentity != "" && slices.ContainsFunc(matching, func(entry *history.Entry) bool {
		return entry.Identity != matching[0].Identity
	}):
		return nil, fmt.Errorf("to_identity: %s starts the identities of several builds; give more of its digits",
			p.ToIdentity)
	case matching[good].Point == nil || matching[good].Point.Record == nil:
		return nil, fmt.Errorf("the history had no room for what deploy %d of %s needs; "+
			"deploy that package again with zarf_package_deploy", matching[good].Number, p.Package)
	}
	return matching[good], nil
}

func (p *parameters) names(entry *history.Entry) bool {
	switch {
	case p.ToNumber != nil:
		return entry.Number == *p.ToNumber
	case p.ToIdentity != "":
		return strings.HasPrefix(entry.Identity, p.ToIdentity)
	}
	return entry.Version == p.ToVersion
}

func (p *parameters) asked() string {
	switch {
	case p.ToNumber != nil:
		return fmt.Sprintf("the number %d", *p.ToNumber)
	case p.ToIdentity != "":
		return "the identity " + p.ToIdentity
	}
	return "the version " + p.ToVersion
}

func choices(past *history.History) string {
	var listed []string
	for _, entry := range past.Entries {
		if entry.Outcome == history.Succeeded {
			listed = append(listed,
				strings.TrimSpace(fmt.Sprintf("%s (number %d, identity %.12s)",
					entry.Version, entry.Number, cmp.Or(entry.Identity, "unknown"))))
		}
	}
	const cure = "deploy its package with zarf_package_deploy"
	if len(listed) == 0 {
		return "It has no deploy that succeeded; to return to a version, " + cure
	}
	return "These succeeded: " + strings.Join(listed, ", ") + ". For any other, " + cure
}
