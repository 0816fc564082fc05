package kube

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"k8s.io/client-go/discovery"
)

// Capabilities is what a chart asked about its cluster through .Capabilities and lookup, with the answers.
type Capabilities struct {
	// KubeVersion is empty if the chart did not read it.
	KubeVersion string `json:"kubeVersion,omitempty"`
	// APIs says whether each is served. Names are Helm's: apps/v1, or apps/v1/Deployment.
	APIs map[string]bool `json:"apis,omitempty"`
	// AllAPIs says that the chart read the whole list, so that any API that is not in APIs was absent.
	AllAPIs bool `json:"allApis,omitempty"`
	// Lookups is nil for a chart that cannot make any.
	Lookups *Lookups `json:"lookups,omitempty"`
}

// Empty reports whether the chart asked nothing.
func (c Capabilities) Empty() bool {
	return c.KubeVersion == "" && len(c.APIs) == 0 && c.Lookups == nil
}

// Served is what a cluster offers.
type Served struct {
	KubeVersion string
	APIs        []string
	// Down lists the group versions whose servers do not answer.
	Down []string
}

// IsDown reports whether it cannot be told if an API is served.
func (s Served) IsDown(api string) bool {
	return slices.Contains(s.Down, api) || slices.Contains(s.Down, path.Dir(api))
}

// DownAPIs lists the aggregated group versions whose servers do not answer.
func (c *Client) DownAPIs() []string {
	_, _, err := c.Discovery.ServerGroupsAndResources()
	failed, _ := discovery.GroupDiscoveryFailedErrorGroups(err)
	var down []string
	for version := range failed {
		down = append(down, version.String())
	}
	return down
}

// AnsweredBy puts the same questions to a cluster. An API that is down keeps its earlier answer.
func (c Capabilities) AnsweredBy(served Served) Capabilities {
	now := Capabilities{APIs: map[string]bool{}, AllAPIs: c.AllAPIs}
	if c.KubeVersion != "" {
		now.KubeVersion = served.KubeVersion
	}
	for api, answer := range c.APIs {
		now.APIs[api] = answer && served.IsDown(api)
	}
	for _, api := range served.APIs {
		if _, asked := c.APIs[api]; (asked || c.AllAPIs) && !served.IsDown(api) {
			now.APIs[api] = true
		}
	}
	return now
}

// ChangesSince describes each answer that differs from the earlier one.
func (c Capabilities) ChangesSince(earlier Capabilities) []string {
	var changes []string
	if c.KubeVersion != earlier.KubeVersion {
		changes = append(changes, fmt.Sprintf("Kubernetes went from %s to %s", earlier.KubeVersion, c.KubeVersion))
	}
	for _, api := range slices.Sorted(maps.Keys(c.APIs)) {
		switch served := c.APIs[api]; {
		case served == earlier.APIs[api]:
		case served:
			changes = append(changes, "the cluster now serves "+api)
		default:
			changes = append(changes, "the cluster no longer serves "+api)
		}
	}
	return changes
}
