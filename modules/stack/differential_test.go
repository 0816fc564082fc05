package stack

import (
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
)

func TestWhenAClusterIsPastABase(t *testing.T) {
	base, successors := &item{pkg: surveyed{version: "1.0.0"}}, []*item{{pkg: surveyed{version: "1.2.0"}}}
	for name, row := range map[string]struct {
		version, builtOn  string
		hasImages, isPast bool
	}{
		"an earlier version":                  {version: "0.9.0"},
		"the base itself":                     {version: "1.0.0", hasImages: true},
		"on the way to the differential":      {version: "1.1.0", isPast: true},
		"the differential":                    {version: "1.2.0", isPast: true},
		"a later differential of that base":   {version: "1.3.0", builtOn: "1.0.0", isPast: true},
		"a later version, by way of the base": {version: "3.0.0", hasImages: true, isPast: true},
		"a later version that never had it":   {version: "3.0.0"},
	} {
		deployed := &state.DeployedPackage{}
		deployed.Data.Metadata.Version, deployed.Data.Build.DifferentialPackageVersion = row.version, row.builtOn
		assert.Check(t, isPast(deployed, row.hasImages, base, successors) == row.isPast, name)
	}
}
