package plan

import (
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// namesAnotherBundle says that a record is of this build, and lacks the name or the version of the task's bundle.
func namesAnotherBundle(want *desired.Desired, deployed *state.DeployedPackage) bool {
	if want.Params.Bundled == nil || deployed == nil || !want.IsRecordedIn(deployed) {
		return false
	}
	for name, value := range want.Params.Bundled.Annotations {
		if deployed.Data.Metadata.Annotations[name] != value {
			return true
		}
	}
	return false
}

// NamingTheBundle is a record as `uds list` should find it, even if the bundle's new version had nothing to deploy.
func NamingTheBundle(want *desired.Desired, deployed *state.DeployedPackage) *state.DeployedPackage {
	if !namesAnotherBundle(want, deployed) {
		return deployed
	}
	return record.Annotated(deployed, want.Params.Bundled.Annotations)
}

// holdsNoStraySecret says of a release with no receipt that the diff knows of every secret in it. A bundle gives its
// variables to all its packages, so there a secret counts only against the releases that it reaches.
func holdsNoStraySecret(want *desired.Desired, seen *observed.Snapshot, component desired.Component, at int) bool {
	if want.Params.Bundled == nil {
		return false
	}
	release, prediction := seen.Releases(component.Name)[at], seen.Preview.Components[component.Name]
	switch {
	case at < len(prediction.Releases) && prediction.Releases[at].Is(release):
		return true
	case hasSecretsOfItsOwn(want, seen), readsSecretVariable(want, seen, component):
		return false
	}
	return !want.OverridesSecretly(component, at, release.Latest) || prediction.Reproduced[release.ReleaseName]
}

func hasSecretsOfItsOwn(want *desired.Desired, seen *observed.Snapshot) bool {
	otherBuildHad := seen.Record != nil && !want.IsRecordedIn(seen.Record) &&
		slices.ContainsFunc(seen.Record.Data.Variables, want.IsSensitive)
	return otherBuildHad || slices.ContainsFunc(want.Components, want.SetsSecrets) ||
		len(redact.Find(want.Values, want.Params.Sensitive().Paths())) > 0
}

func readsSecretVariable(want *desired.Desired, seen *observed.Snapshot, component desired.Component) bool {
	for name, variable := range want.Variables {
		// An empty variable may have had a value at the last deploy.
		isSecret := want.IsSecretOutput(name, "unknown") || redact.IsSecret("", variable.Value) ||
			inputs.HasAddressPassword(variable.Value)
		if isSecret && uses(seen, component, name) {
			return true
		}
	}
	return false
}
