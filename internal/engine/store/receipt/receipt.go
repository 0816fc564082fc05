// Package receipt stores what was last deployed, and with which inputs.
// docs/contributing/stored-formats.md defines the format.
//
// Receipts are a cache of intent: every claim in them is checked against the cluster or the host on each run.
package receipt

import (
	"encoding/json"
	"maps"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
)

var format = document.Format[Set]{
	Number: 1, Label: "zarf-ansible/receipts", Key: document.Receipts.Key, Cure: "delete it, which costs one deploy",
}

// Set holds the receipts of one package, under one namespace override.
type Set struct {
	Format    int    `json:"format"`
	Package   string `json:"package"`
	Namespace string `json:"namespace,omitempty"`
	// RecordDigest is the digest in zarf's record as we left it. Another one means that someone else has deployed.
	RecordDigest string `json:"recordDigest,omitempty"`
	// EarlierRecord is zarf's record from before a run that has not yet put the record in order.
	EarlierRecord json.RawMessage `json:"earlierRecord,omitempty"`
	// Underway is nil unless a run is at work, or has left something for the next.
	Underway *Underway `json:"underway,omitempty"`
	// Marks are those of every task since the package was first deployed.
	Marks Marks `json:"marks,omitempty"`
	// Additions are digests of the fields that kubectl had added to the package's objects when a deploy ended.
	// It is nil until a deploy has noted them.
	Additions []string `json:"additions,omitzero"`
	// Receipts are keyed by Key.
	Receipts map[string]*Receipt `json:"receipts"`

	Unknown document.Unknown `json:"-"`
}

// UnknownBuild is the Identity of a receipt that vouches for no one build.
const UnknownBuild = "unknown"

// Receipt vouches for one component, in the cluster or on one host.
type Receipt struct {
	// Void is set from before a deploy starts until it has ended well.
	Void bool `json:"void,omitempty"`
	// Identity is the SHA-256 of the package's built zarf.yaml.
	Identity string `json:"identity,omitempty"`
	Version  string `json:"version,omitempty"`
	// Recorded says that zarf's record listed the component.
	Recorded bool `json:"recorded,omitempty"`
	// Inputs maps the name of each input to its hash under Salt.
	Salt   string            `json:"salt,omitempty"`
	Inputs map[string]string `json:"inputs,omitempty"`
	// Reads are the variables and values that count among them. It holds only beside the input for those values.
	Reads placeholders.Inputs `json:"reads,omitzero"`
	// Releases maps each Helm release, as namespace/name, to the hash of its objects.
	Releases map[string]string `json:"releases,omitempty"`
	// Namespaces maps a release to the namespaces that zarf creates for it, which Helm does not store.
	Namespaces map[string][]string `json:"namespaces,omitempty"`
	// NamespaceLabels maps a namespace to the labels that the package gives it.
	NamespaceLabels map[string]map[string]string `json:"namespaceLabels,omitempty"`
	// NamespaceAnnotations is the same for annotations.
	NamespaceAnnotations map[string]map[string]string `json:"namespaceAnnotations,omitempty"`
	// Capabilities maps a release to what its chart asked about the cluster, and CRDs to its chart's crds folder.
	Capabilities map[string]kube.Capabilities  `json:"capabilities,omitempty"`
	CRDs         map[string]drift.Fingerprints `json:"crds,omitempty"`
	// Files are what the deploy left on the host.
	Files []drift.File `json:"files,omitempty"`
	// OnRemove holds the removal actions of a host-side component, which zarf's record may lack.
	OnRemove *v1alpha1.ZarfComponentActionSet `json:"onRemove,omitempty"`
	// Sensitive lists the fields that held sensitive values, for a later diff to mask.
	Sensitive []string `json:"sensitive,omitempty"`
	// Marks are those that were known when that list was made.
	Marks Marks `json:"marks,omitempty"`

	Unknown document.Unknown `json:"-"`
}

// Void makes sure that a receipt exists and vouches for nothing.
func (s *Set) Void(key string) {
	if s.Receipts[key] == nil {
		s.Receipts[key] = &Receipt{}
	}
	s.Receipts[key].Void = true
}

// Put replaces a receipt, and keeps the fields that only a newer module knows.
func (s *Set) Put(key string, receipt Receipt) {
	if earlier := s.Receipts[key]; earlier != nil {
		receipt.Unknown = earlier.Unknown
	}
	s.Receipts[key] = &receipt
}

// Drop forgets a component, on every host.
func (s *Set) Drop(component string) {
	maps.DeleteFunc(s.Receipts, func(key string, _ *Receipt) bool { return ParseKey(key).Component == component })
}

// VoidEverywhere voids a component's receipts, on every host.
func (s *Set) VoidEverywhere(component string) {
	for key := range s.Receipts {
		if ParseKey(key).Component == component {
			s.Void(key)
		}
	}
}

// parse reads stored receipts. where names the place, for errors.
func parse(text []byte, where string) (*Set, error) {
	set, err := format.Parse(text, where)
	if err != nil {
		return nil, err
	}
	return set.usable(where)
}

func (s *Set) usable(where string) (*Set, error) {
	if s.Underway != nil && s.Underway.Format > underwayFormat {
		return nil, document.Newer("the note of an unfinished run in "+where, s.Underway.Format, underwayFormat)
	}
	if s.Receipts == nil {
		s.Receipts = map[string]*Receipt{}
	}
	return s, nil
}
