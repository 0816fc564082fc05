package render

import (
	"github.com/zarf-dev/zarf/src/pkg/state"
	"github.com/zarf-dev/zarf/src/pkg/value"
)

// NewUnpacked is New for a package whose first component is already unpacked in a folder.
func NewUnpacked(in Inputs, folder string) *Renderer {
	if in.State == nil {
		in.State = &state.State{}
	}
	return &Renderer{in: in, values: value.Values{"app": in.Values["app"]}, unpacked: map[string]string{in.Package.Components[0].Name: folder}}
}
