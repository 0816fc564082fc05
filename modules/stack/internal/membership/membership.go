// Package membership remembers, in the cluster, which packages each stack lists and has deployed,
// and decides which of those that a stack has dropped may be removed. Only store.go and observe.go do I/O.
package membership

import (
	"slices"

	stored "github.com/zarf-ansible/zarf-ansible/internal/engine/store/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// ID tells one deployment of a package from the others in its cluster.
type ID struct {
	Package string `json:"package"`
	// Namespace is the override that it was deployed with, if any.
	Namespace string `json:"namespace,omitempty"`
}

// String reads as "shop", or "shop in namespace staging".
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Package
	}
	return id.Package + " in namespace " + id.Namespace
}

// Member is a package that a stack lists, or that it once listed and that is still deployed.
type Member struct {
	ID
	// Names are what the stack's items call it, beside its package's name.
	Names []string `json:"names,omitempty"`
	Init  bool     `json:"init,omitempty"`

	// Listed keeps every other stack from removing it.
	// Owned says that this stack deployed it, or found it as it would have.
	Listed bool `json:"listed"`
	Owned  bool `json:"owned"`
	// Stamp is that of zarf's record as the stack last left it. It is empty while the stack is at work on the package,
	// so that after a kill any record counts as the stack's own.
	Stamp string `json:"stamp,omitempty"`
	// OnHost says that it was deployed with no record in the cluster, as a package of files and actions is.
	OnHost bool `json:"onHost,omitempty"`

	// Needs are the members that its items name in needs and imports. The rest is from its prerequisites.
	Needs        []ID              `json:"needs,omitempty"`
	Requires     document.Requires `json:"requires,omitzero"`
	ProvidesCRDs []string          `json:"providesCRDs,omitempty"`

	Unknown stored.Unknown `json:"-"`
}

// Is reports whether a name in a task stands for the member.
func (m Member) Is(name string) bool { return name == m.Package || slices.Contains(m.Names, name) }

// Stack is one stack's members, in the order of their deploys.
type Stack struct {
	Format  int      `json:"format"`
	Name    string   `json:"name"`
	Members []Member `json:"members"`

	Unknown stored.Unknown `json:"-"`

	resourceVersion string
}

// Member returns the zero value if the stack has none such.
func (s Stack) Member(id ID) Member {
	if at := slices.IndexFunc(s.Members, func(m Member) bool { return m.ID == id }); at >= 0 {
		return s.Members[at]
	}
	return Member{}
}

// Deployment is what zarf's record says of a package.
type Deployment struct {
	Version string
	Init    bool
	// Record is the UID of the record's Secret.
	Record string
	// Stamp changes when the package is removed and deployed afresh, and when another build is deployed.
	Stamp string
	// Bundle is the one that its record names, if any.
	Bundle Bundle
	// Unfinished says that one of its components has failed.
	Unfinished bool
	// Holds is what prerequisites can ask of its releases. It is read only for a package that the stack has dropped.
	Holds judge.Facts
}

// Snapshot is what a cluster says at one moment.
type Snapshot struct {
	Own      Stack
	Others   []Stack
	Deployed map[ID]Deployment
}

// Progress is how far a run has got with a listed package.
type Progress int

// Its values, of which the highest stands for a package that is listed in phases.
const (
	// Untouched is also a package that is skipped, or that failed before its first write.
	Untouched Progress = iota
	Converged
	Deploying
)

// Entry is a package as the task lists it.
type Entry struct {
	// Member has no more than the task and the package tell.
	Member
	Version  string
	Progress Progress
	Failed   bool
	// Absent says that the task removes all of it. Skipped says that the task leaves it as it is.
	Absent, Skipped bool
}

// Listing is what a task lists for the stack's cluster.
type Listing struct {
	Entries []Entry
	// Spared are listed for another kubeconfig, which may lead to the same cluster.
	Spared []ID
	// Partial says that some item's package is not known, so that it may be any.
	Partial bool
	// Bundle is the one whose packages the entries are, if any.
	Bundle Bundle
}

// Has reports whether the task lists a package.
func (l Listing) Has(id ID) bool {
	return slices.Contains(l.Spared, id) || slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.ID == id })
}
