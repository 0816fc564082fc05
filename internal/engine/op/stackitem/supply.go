package stackitem

import (
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// Supply is what some packages of a preview will have done by the time that a later one deploys.
type Supply struct {
	// State is zarf's as an init will leave it, or nil. Provisional says that it holds stand-ins.
	State       *state.State
	Provisional bool
	// GitServer says that an init deploys zarf's own.
	GitServer bool
	// Repairs says that an init changes something, and so puts right whatever is wrong with zarf itself.
	Repairs bool
	Changes []drift.Change
	// CRDs names those that the packages say they provide, which an operator of theirs may install.
	CRDs []string
	// Deployed lists the packages that deploy, and so push their images.
	Deployed []Version
	// Removed lists the packages that go whole.
	Removed []receipt.Subject
	// Opaque says that there is more than can be known, as when an action runs.
	Opaque bool
	// NewCluster says that there is no cluster, and that an action may make one.
	NewCluster bool
}

// Version is one version of a package.
type Version struct{ Package, Version string }

// Add appends what a later package does.
func (s *Supply) Add(later Supply) {
	if later.State != nil {
		s.State = later.State
	}
	s.Changes = append(s.Changes, later.Changes...)
	s.CRDs = append(s.CRDs, later.CRDs...)
	s.Deployed = append(s.Deployed, later.Deployed...)
	s.Removed = append(s.Removed, later.Removed...)
	s.Provisional, s.GitServer = s.Provisional || later.Provisional, s.GitServer || later.GitServer
	s.Repairs = s.Repairs || later.Repairs
	s.Opaque, s.NewCluster = s.Opaque || later.Opaque, s.NewCluster || later.NewCluster
}

// Objects lists those that are created or updated, as they will be: of the given kinds, or else all.
func (s *Supply) Objects(kinds ...string) (objects []*unstructured.Unstructured) {
	for _, change := range s.Changes {
		if change.After != nil && (len(kinds) == 0 || slices.Contains(kinds, change.Ref.Kind)) {
			objects = append(objects, change.After)
		}
	}
	return objects
}

// CRDObjects lists the CRDs that are created or updated.
func (s *Supply) CRDObjects() []*unstructured.Unstructured {
	return s.Objects("CustomResourceDefinition")
}

// MayAlter reports whether a later package's plan may differ for it, even one that has no warning and no refusal.
func (s *Supply) MayAlter(later Supply) bool {
	owned := map[kube.Ref]bool{}
	for _, change := range later.Changes {
		owned[change.Ref] = change.Owner != "" || change.Action == drift.Delete
	}
	return s.State != nil || len(s.Removed)+len(s.CRDObjects()) > 0 ||
		slices.ContainsFunc(s.Changes, func(change drift.Change) bool { return owned[change.Ref] })
}
