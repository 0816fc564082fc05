package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

// Fingerprint covers the package, its inputs, the cluster and the steps.
func (p *Plan) Fingerprint(
	want *desired.Desired, seen *observed.Snapshot,
) (fingerprint stackitem.Fingerprint, err error) {
	var key string
	if seen.State != nil {
		key = string(seen.State.AgentTLS.Key) + seen.State.RegistryInfo.Secret
	}
	outline, err := stackitem.Outline(p.Steps)
	if err != nil {
		return fingerprint, err
	}
	fingerprint.Keyed = key != ""
	fingerprint.Sum, err = stackitem.Hash(key, seen.ClusterID, want.Identity, want.InputsHash, outline)
	return fingerprint, err
}

// Offer is as much as the plan has got to know.
func (p *Plan) Offer(seen *observed.Snapshot) stackitem.Offer {
	offer := stackitem.Offer{Drops: p.Prune.Dropped()}
	if seen.Preview == nil {
		return offer
	}
	maps.Copy(offer.Drops, seen.Preview.Owners.Dropped())
	offer.Wants = seen.Preview.Owners.Wanted()
	for _, prediction := range seen.Preview.Components {
		for _, report := range prediction.Reports {
			for _, taken := range report.Taken {
				if taken.Unfit {
					offer.Unfit = append(offer.Unfit, taken.Ref)
				}
			}
		}
	}
	return offer
}

// Scope is what the plan touches.
func (p *Plan) Scope(want *desired.Desired) stackitem.Scope {
	scope := stackitem.ScopeOf(want.Identity, want.InputsHash, p.Steps)
	// What an earlier package leaves may yet make one of these deploy, or be all that the run has to do.
	scope.Components = append(scope.Components, p.Carry...)
	scope.AnyObject = len(p.Diff.Unknowns) > 0 || len(want.Pending) > 0
	if len(want.Pending) > 0 {
		scope.Inputs = ""
	}
	return scope
}

// Supply is what the plan gives the later packages of a stack.
func (p *Plan) Supply(want *desired.Desired, seen *observed.Snapshot) stackitem.Supply {
	supply := stackitem.Supply{Changes: p.Steps.Changes()}
	if p.BringsBuild() {
		supply.Deployed = []stackitem.Version{{Package: want.Subject.Package, Version: want.Version()}}
	}
	if want.IsInit() && len(p.Deploy) > 0 {
		supply.State = seen.Rules.Next
		supply.Provisional = seen.Rules.Provisional
		supply.GitServer = slices.Contains(p.Deploy, "git-server")
	}
	for _, component := range want.Named(p.Deploy...) {
		acts, prediction := len(component.Commands()) > 0, seen.Preview.Components[component.Name]
		supply.NewCluster = supply.NewCluster || (acts && !seen.HasCluster)
		// An init's actions see to zarf's own servers, unless they make the cluster.
		supply.Opaque = supply.Opaque || (acts && (!want.IsInit() || !seen.HasCluster)) ||
			len(prediction.Rendered()) < len(prediction.Releases)
	}
	return supply
}

// DeployedVersion is by zarf's record, or by the receipts of a package that has none.
func DeployedVersion(seen *observed.Snapshot) (version string, isDeployed bool) {
	if seen.Record != nil {
		return seen.Record.Data.Metadata.Version, true
	}
	for _, key := range slices.Sorted(maps.Keys(seen.Receipts.Receipts)) {
		version = cmp.Or(version, seen.Receipts.Receipts[key].Version)
		isDeployed = true
	}
	return version, isDeployed
}

// supplied reports whether the earlier packages of a stack make any of the objects that a chart looked up in vain.
func supplied(want *desired.Desired, missing []string) bool {
	for _, change := range want.Supply.Changes {
		named := kube.Ref{Kind: change.Ref.Kind, Namespace: change.Ref.Namespace, Name: change.Ref.Name}.String()
		if change.After != nil &&
			(slices.Contains(missing, named) || slices.Contains(missing, "any "+change.Ref.Kind)) {
			return true
		}
	}
	return false
}
