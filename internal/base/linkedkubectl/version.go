package linkedkubectl

import (
	"runtime/debug"
	"strings"
	"sync/atomic"
	_ "unsafe" // For go:linkname.
)

// clientVersion is what `kubectl version` reports. Kubernetes' own build sets it with a linker flag, and its public
// setter takes only v0.0.0. Left alone it is a placeholder, on which `kubectl version` fails, as a test in
// modules/kubectl shows. A linker flag of our own would leave a plain `go build` broken.
//
//go:linkname clientVersion k8s.io/component-base/version.dynamicGitVersion
var clientVersion atomic.Value

// SetVersion must be called before kubectl runs.
// It relies on Kubernetes publishing release v1.x.y as the Go modules' v0.x.y.
func SetVersion() {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return
	}
	for _, dependency := range info.Deps {
		if dependency.Path == "k8s.io/kubectl" {
			clientVersion.Store(strings.Replace(dependency.Version, "v0.", "v1.", 1))
		}
	}
}
