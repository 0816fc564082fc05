package record

import (
	"maps"

	"github.com/zarf-dev/zarf/src/pkg/state"
)

// Annotated returns a copy of a record whose definition also has these annotations.
func Annotated(deployed *state.DeployedPackage, annotations map[string]string) *state.DeployedPackage {
	annotated := *deployed
	annotated.Data.Metadata.Annotations = map[string]string{}
	maps.Copy(annotated.Data.Metadata.Annotations, deployed.Data.Metadata.Annotations)
	maps.Copy(annotated.Data.Metadata.Annotations, annotations)
	return &annotated
}
