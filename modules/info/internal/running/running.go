// Package running tells which version of a package is running. zarf's record does not:
// it names the last that was tried.
package running

import (
	"context"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
)

// Release is the latest revision of one of a package's Helm releases.
type Release struct {
	Hash string
	// Applied says that an install or an upgrade made it and succeeded. A rollback's is Deployed without that.
	Deployed, Applied bool
}

// Releases reads those that the record lists, by namespace/name. A package whose last deploy was whole needs none.
func Releases(ctx context.Context, client *kube.Client, contents store.Contents) (map[string]Release, error) {
	releases := map[string]Release{}
	for i := 0; !contents.IsWhole() && i < len(contents.Record.DeployedComponents); i++ {
		for _, chart := range contents.Record.DeployedComponents[i].InstalledCharts {
			latest, err := client.LastRelease(ctx, kube.RecordedName(chart))
			if latest != nil {
				release := Release{Deployed: latest.Status == kube.StatusDeployed}
				release.Applied = release.Deployed && !strings.HasPrefix(latest.Description, "Rollback")
				release.Hash, err = kube.Hash(latest.Objects)
				releases[latest.Key()] = release
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return releases, nil
}

// Versions returns the version that runs, and that of each component, which is empty where it is between two.
// While the components disagree, the package's is the last that was deployed whole. It is pure.
func Versions(
	contents store.Contents, releases map[string]Release, past *history.History,
) (version string, components map[string]string) {
	components, distinct := map[string]string{}, map[string]bool{}
	for _, component := range contents.Record.DeployedComponents {
		components[component.Name] = componentVersion(contents, releases, past, component)
		distinct[components[component.Name]] = true
	}
	switch good := past.LastGood(); {
	case contents.IsWhole():
		return contents.Record.Data.Metadata.Version, components
	case len(distinct) == 1 && !distinct[""]:
		return components[contents.Record.DeployedComponents[0].Name], components
	case good != nil:
		return good.Version, components
	}
	return "", components
}

func componentVersion(
	contents store.Contents, releases map[string]Release, past *history.History, component state.DeployedComponent,
) string {
	tried, have := contents.Record.Data.Metadata.Version, contents.Receipts.Receipts[component.Name]
	succeeded := component.Status == "" || component.Status == state.ComponentStatusSucceeded
	if succeeded && (have == nil || contents.Outdated()) {
		return tried
	} else if have != nil && !have.Void && !contents.Outdated() {
		return have.Version
	}
	// A void receipt still says what the deploy before left, and so may the history.
	if have != nil && have.Identity != "" && holds(releases, have.Releases) {
		return have.Version
	}
	if good := past.LastGood(); good != nil && good.Point != nil {
		hashes := map[string]string{}
		for _, release := range good.Point.Releases {
			if release.Component == component.Name {
				hashes[release.Key()] = release.Hash
			}
		}
		if len(hashes) > 0 && holds(releases, hashes) {
			return good.Version
		}
	}
	for _, chart := range component.InstalledCharts {
		if !releases[kube.RecordedName(chart).Key()].Applied {
			return ""
		}
	}
	if len(component.InstalledCharts) == 0 {
		return ""
	}
	return tried
}

func holds(releases map[string]Release, hashes map[string]string) bool {
	for key, hash := range hashes {
		if release := releases[key]; !release.Deployed || release.Hash != hash {
			return false
		}
	}
	return true
}
