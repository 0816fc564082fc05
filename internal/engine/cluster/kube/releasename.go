package kube

import (
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/state"
)

// ReleaseName names a Helm release.
type ReleaseName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Key reads as "shop/web", which is how stored documents and results name a release.
func (n ReleaseName) Key() string { return n.Namespace + "/" + n.Name }

// String reads as Key does.
func (n ReleaseName) String() string { return n.Key() }

// ParseReleaseKey undoes Key.
func ParseReleaseKey(key string) ReleaseName {
	namespace, name, _ := strings.Cut(key, "/")
	return ReleaseName{Namespace: namespace, Name: name}
}

// RecordedName names the release of a chart in zarf's record.
func RecordedName(chart state.InstalledChart) ReleaseName {
	return ReleaseName{Namespace: chart.Namespace, Name: chart.ChartName}
}

// ZarfsRelease names a release in zarf's own namespace.
func ZarfsRelease(name string) ReleaseName {
	return ReleaseName{Namespace: state.ZarfNamespaceName, Name: name}
}
