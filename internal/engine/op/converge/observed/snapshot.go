// Package observed is the second stage: what the cluster, its servers and the host say of a package. It only reads.
//
// A first snapshot holds what is cheap to read. A plan made from it asks for the rest with a Request.
package observed

import (
	"cmp"
	"crypto/sha256"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Snapshot is plain data: it holds no client.
type Snapshot struct {
	// HasCluster is false if the package needs no cluster, or has yet to create it.
	HasCluster bool
	// ClusterID tells this cluster, or this host where there is none, from any other.
	ClusterID string
	// Unreachable says why the package's cluster could not be asked, where the task goes on without it.
	Unreachable error
	// State is zarf's, or nil.
	State            *state.State
	AgentCertExpired bool
	// GitServerMissing says that State names zarf's own git server, which is not deployed.
	GitServerMissing bool
	store.Contents
	Rules extension.Rules
	// Components has an entry for each selected component, by name.
	Components map[string]*Component
	// Uninstalled holds the releases that the record lists and the package does not, if Helm no longer has them.
	Uninstalled map[kube.ReleaseName]bool
	// Shared is from what Helm has stored.
	Shared []SharedObject

	// Preview is nil until it is requested.
	Preview *Preview
	// Foreseen has an entry for each component that has been previewed.
	Foreseen map[string]Foreseen
	// Unused is as in a Preview, for a run that deploys nothing. It is nil until it is requested.
	Unused *[]string
	// Relabelling is too. It says how the namespaces differ from what the package says of them.
	Relabelling *drift.Report
	// Places stand for this host in the keys of receipts.
	// They are read only under prune, and Pruning only if it is requested.
	Places  []string
	Pruning *Pruning

	// fingerprint changes whenever any run has written to the state, the record or the receipts.
	fingerprint [sha256.Size]byte
}

// NextState is zarf's state as it will be when the components deploy, or nil.
func (s *Snapshot) NextState() *state.State { return cmp.Or(s.Rules.Next, s.State) }

// Owners is the Preview's, and empty in a run that deploys nothing.
func (s *Snapshot) Owners() ownership.Observed {
	if s.Preview == nil {
		return ownership.Observed{}
	}
	return s.Preview.Owners
}

// Releases lists a component's releases. One that zarf skips has none.
func (s *Snapshot) Releases(component string) []Release {
	if s.Rules.Components[component].SkippedByZarf {
		return nil
	}
	return s.Components[component].Releases
}

// Stored lists the latest revision of each of a component's releases that has one.
func (s *Snapshot) Stored(component string) []*kube.Release {
	var stored []*kube.Release
	for _, release := range s.Releases(component) {
		if release.Latest != nil {
			stored = append(stored, release.Latest)
		}
	}
	return stored
}

// OwnAdditions is for a drift.Checker.
func (s *Snapshot) OwnAdditions() drift.OwnAdditions {
	var stored []*kube.Release
	for name := range s.Components {
		stored = append(stored, s.Stored(name)...)
	}
	return s.Contents.OwnAdditions(stored...)
}

// ReceiptKey names one of a component's receipts: the cluster's, or this host's.
type ReceiptKey struct {
	Key    string
	OnHost bool
}

// ReceiptKeys lists the receipts that a converged component has, the cluster's first.
func (s *Snapshot) ReceiptKeys(component desired.Component) []ReceiptKey {
	var keys []ReceiptKey
	if component.RequiresCluster() {
		keys = append(keys, ReceiptKey{Key: receipt.Key(component.Name, "")})
	}
	if component.TouchesHost() {
		keys = append(keys, ReceiptKey{Key: s.Components[component.Name].HostKey, OnHost: true})
	}
	return keys
}

// Component is what is known of one selected component.
type Component struct {
	// HostKey is the key of its receipt for this host.
	HostKey  string
	Releases []Release
	// LostLayers is filled in with Live or the Preview, and under verify_layers at once.
	LostLayers []artifact.Layer

	// The rest is nil until it is requested.
	Reads   *placeholders.Set
	Content *Content
	// Candidates are what a deploy by hand may have left:
	// one rendering for each set of outputs that its actions can have.
	Candidates []*Rendering
	Live       *Live
}

// Release is one of a component's Helm releases.
type Release struct {
	kube.ReleaseName
	// Latest is nil if there is no revision. Hash is that of its objects.
	Latest *kube.Release
	Hash   string
}

// Live is how a component's objects, files and artifacts differ from what its last deploy left.
type Live struct {
	// Reports has an entry for the objects of each release, and one for its CRDs.
	Reports      []*drift.Report
	AlteredFiles []string
	Capabilities []CapabilityChange
	PullSecrets  []drift.PullSecret
	Artifacts    []artifact.Finding
	Unpackaged   []artifact.Unpackaged
	// Unreachable says why the registry or the git server could not be asked.
	Unreachable error
}

// Rendering is what a deploy of one component would store in Helm and put on the host.
type Rendering struct {
	// Releases are in the order of the component's, and empty if Err is set.
	Releases []RenderedRelease
	Files    []drift.File
	// NamespaceLabels and NamespaceAnnotations are as in a receipt.
	NamespaceLabels, NamespaceAnnotations map[string]map[string]string
	// CRDs is as in a receipt.
	CRDs map[string]drift.Fingerprints
	// Sensitive lists the fields that hold secrets.
	Sensitive preview.Fields
	// Err is a failure that zarf would meet too, whatever runs before it.
	Err error
}

// RenderedRelease is a render with the hash of its objects.
type RenderedRelease struct {
	*render.Release
	Hash string
	// SameHooks says that Helm's latest revision has the same hooks.
	SameHooks bool
}

// Rendered lists the releases that could be rendered.
func (r *Rendering) Rendered() []*kube.Release {
	var releases []*kube.Release
	for _, release := range r.Releases {
		if !release.Unrendered {
			releases = append(releases, &release.Release.Release)
		}
	}
	return releases
}

// Namespaces names, for each release, the namespaces that zarf creates for it.
func (r *Rendering) Namespaces() map[string][]string {
	names := map[string][]string{}
	for _, release := range r.Rendered() {
		key := release.Key()
		for _, namespace := range release.Namespaces {
			if !render.HasMarker(namespace.GetName()) {
				names[key] = append(names[key], namespace.GetName())
			}
		}
	}
	return names
}

// Preview is what a deploy of some components would do, as far as that can be known.
type Preview struct {
	// Unusable says that the package is damaged, or that no node can run its images. Nothing else is then filled in.
	Unusable error
	// Components has an entry for each one that deploys, up to the first that certainly cannot be rendered.
	Components      map[string]*Prediction
	StorageWarnings []string
	// Owners says whose the objects of those components are now.
	Owners ownership.Observed
	// Unused has a warning for each of the task's variables and values that nothing reads.
	Unused []string
	// Denied holds the refusals of the requests that zarf makes before any deploy.
	Denied error
	Images Images
	// Pushes, like a Prediction's FileChanges, is filled in only for a diff.
	Pushes []artifact.Finding
	// Tmpdir is nil where the room is not known.
	Tmpdir *Room
}

// Prediction is a component's part in a Preview.
type Prediction struct {
	*Rendering
	// Reports holds the dry run of each release that could be rendered.
	Reports map[kube.ReleaseName]*drift.Report
	// StoredReports holds, for the others, the dry run of what Helm has stored, which is the best
	// guess at their conflicts.
	StoredReports map[kube.ReleaseName]*drift.Report
	Unpackaged    []artifact.Unpackaged
	FileChanges   []preview.FileChange
	Occupants     []drift.Occupant
	// Reproduced holds the releases whose stored secrets are among Sensitive, though no receipt lists them.
	Reproduced map[kube.ReleaseName]bool
}

// Request names the costly observations that a plan lacks.
type Request struct {
	// Reads, Contents and Candidates name components. A Content is made from the Reads.
	Reads, Contents, Candidates []string
	Unused                      bool
	Live                        []Expectation
	// Preview lists the components that would deploy.
	Preview    []string
	Pruning    []Dropped
	Namespaces []drift.DescribedNamespace
}

// Empty reports whether nothing is asked for.
func (r Request) Empty() bool {
	return !r.Unused && len(r.Reads)+len(r.Contents)+len(r.Candidates)+len(r.Live)+len(r.Preview)+len(r.Pruning)+
		len(r.Namespaces) == 0
}

// Expectation is what a converged component has beside the objects that Helm stores.
type Expectation struct {
	Component string
	// These are as in a receipt.
	Capabilities map[string]kube.Capabilities
	CRDs         map[string]drift.Fingerprints
	Namespaces   map[string][]string
	Files        []drift.File
}
