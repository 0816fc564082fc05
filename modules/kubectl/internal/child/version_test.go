package child

import (
	"testing"

	"gotest.tools/v3/assert"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	"k8s.io/component-base/version"
)

// Once either half fails, linkedkubectl can do without go:linkname.
func TestKubectlHasNoVersionAndNoPublicWayToSetOne(t *testing.T) {
	_, err := utilversion.ParseSemantic(version.Get().GitVersion)
	assert.ErrorContains(t, err, "could not parse")
	assert.ErrorContains(t, version.ValidateDynamicVersion("v1.36.3"), "must match")
}
