package publish

import (
	"fmt"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/cargo"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// build is a package as its manifest describes it.
type build struct {
	// identity is empty for something that is no zarf package, and signature for an unsigned one.
	identity, signature string
	digest              string
}

// observed is all that the plan depends on.
type observed struct {
	reference, architecture string
	wanted                  build
	// found is what has the package's place, or nil.
	found *build
	// others are the tag's entries that stay, in their index.
	others ocispec.Index
	// lacking are the wanted manifest's blobs that the repository does not have.
	lacking []ocispec.Descriptor
	// lacksOwn says that the repository lacks a blob of the package that was found.
	lacksOwn bool
}

type plan struct{ flow.Verdict }

func decide(seen observed, force bool) (decided plan) {
	because := func(reason, format string, args ...any) plan {
		decided.Reasons = []module.Reason{{Reason: reason, Detail: fmt.Sprintf(format, args...)}}
		return decided
	}
	refuseUnforced := func(what string) {
		if !force {
			decided.Refusal = fmt.Errorf("%s is %s, which this would replace; "+
				"build the package with a new version, or set force to replace it", seen.reference, what)
		}
	}
	found, wanted := seen.found, seen.wanted
	switch {
	case found == nil:
		return because("missing", "%s has no package for %s", seen.reference, seen.architecture)
	case found.identity == "":
		refuseUnforced("something other than a zarf package")
		return because("different", "%s is not a zarf package", seen.reference)
	case found.identity != wanted.identity:
		refuseUnforced(fmt.Sprintf("a different package for %s (%.12s, and the task's is %.12s)",
			seen.architecture, found.identity, wanted.identity))
		return because("different", "%s holds another build (%.12s) than the source (%.12s)",
			seen.reference, found.identity, wanted.identity)
	case seen.lacksOwn:
		if found.signature != "" && found.signature != wanted.signature && !force {
			decided.Refusal = fmt.Errorf("the registry lacks layers of %s, which has a signature that the source does "+
				"not; publish the package that has that signature, or set force to replace it", seen.reference)
		}
		return because("incomplete", "the registry lacks layers of %s", seen.reference)
	case found.signature == wanted.signature || wanted.signature == "":
		return decided
	case found.signature == "" || force:
		return because("signature", "%s is the same build, without the source's signature", seen.reference)
	}
	decided.Warnings = []string{
		seen.reference + " is the same build with another signature, which stays; set force to replace it",
	}
	return decided
}

// String is the build as --diff shows it.
func (b *build) String() string {
	if b == nil {
		return ""
	}
	return fmt.Sprintf("identity: %s\nsigned: %t\ndigest: %s\n", b.identity, b.signature != "", b.digest)
}

func blobOf(descriptor ocispec.Descriptor) cargo.Blob {
	const prefix = len("sha256:")
	digest := descriptor.Digest.String()
	return cargo.Blob{Sum: cargo.Sum(digest[min(prefix, len(digest)):]), Size: descriptor.Size}
}

func sizeOf(blobs []ocispec.Descriptor) (total int64) {
	for _, blob := range blobs {
		total += blob.Size
	}
	return total
}
