package plan

import (
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// A component that has no receipt, as after a deploy with the zarf command line, is converged if the record is of this
// very package and its releases hold what we would render. It is then adopted: it gets a receipt, and no deploy.

func obstacleToAdoption(want *desired.Desired, seen *observed.Snapshot, component desired.Component) []cause {
	recorded, constraint := record.Component(seen.Record, component.Name), seen.Rules.Components[component.Name]
	switch {
	case seen.Unreachable != nil:
		return because(reasonUnverified, "it has no receipt on this host, and the cluster cannot be asked for one")
	case recorded == nil:
		return because(reasonNew, "it is not deployed")
	case !want.IsRecordedIn(seen.Record):
		return because(reasonPackage, "the cluster has another build of the package, version %q",
			seen.Record.Data.Metadata.Version)
	case wasConnected(seen.Record) != want.Connected:
		return because(reasonInput, "connected changed")
	case constraint.SkippedByZarf || constraint.ActionOutputs != nil:
	case len(component.DataInjections) > 0, actionsUncertain(want, component):
		return because(reasonUnverified,
			"it has no receipt, and what its actions or data injections did cannot be known")
	}
	return compareRecord(recorded)
}

// wasConnected allows for a record from before zarf v0.75, where only a YOLO package was connected and nothing says so.
func wasConnected(deployed *state.DeployedPackage) bool {
	return deployed.PackageConnectivity == state.PackageConnectivityConnected ||
		(deployed.PackageConnectivity == "" && deployed.Data.Metadata.YOLO)
}

// actionsUncertain says that the record cannot vouch for the component's actions. It holds neither their inputs nor
// their host, and calls a component succeeded before its last actions run.
func actionsUncertain(want *desired.Desired, component desired.Component) bool {
	return len(component.Commands()) > 0 &&
		(!component.RequiresCluster() || want.HasInputs() || len(component.Actions.OnDeploy.OnSuccess) > 0)
}

// matchingCandidate returns the first rendering that Helm's releases agree with, or else why they do not with the last.
func matchingCandidate(seen *observed.Snapshot, component string) (_ *observed.Rendering, causes []cause) {
	if seen.Rules.Components[component].SkippedByZarf {
		return &observed.Rendering{}, nil
	}
	for _, candidate := range seen.Components[component].Candidates {
		if causes = compareWithRendering(seen.Releases(component), candidate); causes == nil {
			return candidate, nil
		}
	}
	return nil, causes
}

func compareWithRendering(releases []observed.Release, candidate *observed.Rendering) []cause {
	if candidate.Err != nil {
		return because(reasonUnverified, "it has no receipt, and cannot be compared with the package: %v",
			candidate.Err)
	}
	expected := map[string]string{}
	for i, rendered := range candidate.Releases {
		if len(rendered.Incomplete) > 0 {
			return because(reasonUnverified, "it has no receipt, and Helm release %s depends on %s",
				releases[i], rendered.Incomplete[0])
		}
		if rendered.SameHooks {
			expected[releases[i].String()] = rendered.Hash
		}
	}
	return compareReleases(releases, expected)
}
