package converge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
)

// The words in the reason key of a result's reasons. docs/changed.md explains each.
const (
	reasonNew        = "new"
	reasonUnfinished = "unfinished"
	reasonPackage    = "package"
	reasonInput      = "input"
	reasonStatus     = "status"
	reasonRelease    = "release"
	reasonDrift      = "drift"
	reasonFile       = "file"
	reasonPullSecret = "pull-secret"
	reasonUnverified = "unverified"
	reasonForced     = "forced"
	reasonCompanion  = "companion"
)

// Cause is one reason to deploy a component.
type Cause struct {
	Reason, Detail string
}

func because(reason, format string, args ...any) []Cause {
	return []Cause{{reason, fmt.Sprintf(format, args...)}}
}

// intent is what the task asks for.
type intent struct {
	identity, version string
	// inputs always count. stateInputs count for the components that read them.
	inputs, stateInputs map[string]string
}

// judgeIntent is condition 1: the receipt is for this package, with these inputs.
func judgeIntent(want intent, have *receipt.Receipt) []Cause {
	switch {
	case have.Void:
		return because(reasonUnfinished, "its last deploy or removal did not finish")
	case have.Identity != want.identity && have.Version != want.version:
		return because(reasonPackage, "the package changed from version %s to %s", cmp.Or(have.Version, "none"), cmp.Or(want.version, "none"))
	case have.Identity != want.identity:
		return because(reasonPackage, "the package was rebuilt: its identity changed from %.12s to %.12s", have.Identity, want.identity)
	}
	var causes []Cause
	for _, name := range slices.Sorted(maps.Keys(want.inputs)) {
		if !have.HasInput(name, want.inputs[name]) {
			causes = append(causes, because(reasonInput, "%s changed", name)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(have.Inputs)) {
		_, stillGiven := want.inputs[name]
		if value, isState := want.stateInputs[name]; isState && !have.HasInput(name, value) {
			causes = append(causes, because(reasonInput, "the %s in zarf's state changed", strings.TrimPrefix(name, statePrefix))...)
		} else if strings.HasPrefix(name, variablePrefix) && !stillGiven {
			causes = append(causes, because(reasonInput, "%s is no longer set", name)...)
		}
	}
	return causes
}

// judgeRecord is the first half of condition 2: zarf records the component as succeeded.
func judgeRecord(recorded *state.DeployedComponent) []Cause {
	switch {
	case recorded == nil:
		return because(reasonStatus, "zarf's record of the package does not list it")
	case recorded.Status != state.ComponentStatusSucceeded:
		return because(reasonStatus, "zarf records it as %s", strings.ToLower(string(recorded.Status)))
	}
	return nil
}

// storedRelease is one of a component's releases, with its latest revision if it has any.
type storedRelease struct {
	namespace, name string
	latest          *kube.Release
	// hash is that of the latest revision's objects.
	hash string
}

func (s storedRelease) key() string { return releaseKey(s.namespace, s.name) }

func releaseKey(namespace, name string) string { return namespace + "/" + name }

// judgeReleases is the second half of condition 2: each release is deployed, with the objects that are expected of it.
func judgeReleases(releases []storedRelease, expected map[string]string) []Cause {
	var causes []Cause
	for _, release := range releases {
		switch latest := release.latest; {
		case latest == nil:
			causes = append(causes, because(reasonRelease, "Helm release %s is missing", release.key())...)
		case latest.Status != kube.StatusDeployed:
			causes = append(causes, because(reasonRelease, "Helm release %s is %s", release.key(), latest.Status)...)
		case release.hash == expected[release.key()]:
		case strings.HasPrefix(latest.Description, "Rollback"):
			causes = append(causes, because(reasonRelease, "Helm release %s was rolled back, as revision %d", release.key(), latest.Revision)...)
		default:
			causes = append(causes, because(reasonRelease, "Helm release %s holds other objects than this task deploys, as of revision %d",
				release.key(), latest.Revision)...)
		}
	}
	return causes
}
