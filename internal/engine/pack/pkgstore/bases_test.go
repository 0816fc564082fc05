package pkgstore

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
)

func TestTheBasesOfAKeptDifferentialPackageStay(t *testing.T) {
	labels := []cargo.Label{
		{Version: "0.9.0"}, {Version: "1.0.0"}, {Version: "1.1.0", Base: "1.0.0"}, {Version: "1.2.0", Base: "1.1.0"},
	}
	isOutdated := outdated(labels, 1)
	for i, label := range labels {
		assert.Equal(t, isOutdated(label), i == 0, label.Version)
	}
}
