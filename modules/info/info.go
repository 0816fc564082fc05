// Package info holds the read-only modules. They share one binary, which links zarf's library but not its command tree.
package info

import (
	_ "embed" // For the version.

	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

// Modules lists the read-only modules.
func Modules() []module.Module {
	return []module.Module{
		module.Define(readOnly(clusterInfoSpec), clusterInfo),
		module.Define(readOnly(stateInfoSpec), stateInfo),
		module.Define(readOnly(healthInfoSpec), healthInfo),
		module.Define(readOnly(packageInfoSpec), packageInfo),
		module.Define(readOnly(imageInfoSpec), imageInfo),
		module.Define(readOnly(inspectSpec), inspect),
		module.Define(readOnly(documentationSpec), documentation),
		module.Define(readOnly(prerequisitesSpec), prerequisites),
		module.Define(readOnly(stackPlanSpec), stackPlan),
		module.Define(readOnly(stackInfoSpec), stackInfo),
	}
}

func readOnly(spec module.Spec) module.Spec {
	spec.Version, spec.ReadOnly = version, true
	return spec
}

type noParams struct{}
