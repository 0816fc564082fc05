package receipt

import (
	"context"

	"github.com/zarf-dev/zarf/src/pkg/state"
)

// apply makes zarf's record the Secret's owner whenever that is safe, so that the receipts go when zarf's command line
// or uds-cli removes the package.
func (s secretStore) apply(ctx context.Context, set *Set) error {
	if !set.goesWithRecord() {
		return format.Apply(ctx, s.client, s.Name(), set, nil)
	}
	deployed := state.DeployedPackage{Name: s.Package, NamespaceOverride: s.Namespace}
	return format.ApplyOwned(ctx, s.client, s.Name(), set, deployed.GetSecretName())
}

// goesWithRecord is false while the receipts are the only trace of something: of a run that is under way, or of a
// component on a host that the record does not list.
func (s *Set) goesWithRecord() bool {
	for key, have := range s.Receipts {
		if parsed := ParseKey(key); parsed.IsOnHost() && !have.Recorded && s.Receipts[parsed.Component] == nil {
			return false
		}
	}
	return len(s.EarlierRecord) == 0 && s.Underway == nil
}
