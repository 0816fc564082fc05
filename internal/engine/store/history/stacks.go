package history

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/client-go/kubernetes"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
)

// Mark stands for the build and the objects of an entry that can be returned to, and is empty for any other.
// A rollback's entry has the mark of the one to which it returned.
func (e *Entry) Mark() string {
	if e.Outcome != Succeeded || e.Point == nil || e.Point.Record == nil {
		return ""
	}
	var parts []string
	for _, release := range e.Point.Releases {
		parts = append(parts, release.Key()+" "+release.Hash)
	}
	for _, component := range e.Point.Record.DeployedComponents {
		parts = append(parts, component.Name)
	}
	slices.Sort(parts)
	built := e.Point.Record.Data
	parts = append(parts, built.Metadata.Version, built.Metadata.AggregateChecksum, built.Build.Timestamp)
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// Find returns the entry that a stack's run names, or else the newest that is just like it, or nil.
func (h *History) Find(deployed stackhistory.Package) *Entry {
	var newest *Entry
	for _, entry := range h.Entries {
		switch {
		case deployed.Mark == "" || entry.Mark() != deployed.Mark:
		case entry.Number == deployed.Number:
			return entry
		case newest == nil:
			newest = entry
		}
	}
	return newest
}

// spareForStacks keeps the entries past Length to which a stack can still return.
func (h *History) spareForStacks(ctx context.Context, client kubernetes.Interface) {
	if len(h.Entries) <= Length {
		return
	}
	stacks, err := stackhistory.All(ctx, client)
	if err != nil {
		// Any may be needed, and yet the history must not grow without end.
		h.Spare(h.Entries[Length:min(len(h.Entries), 3*Length)]...)
	}
	id := stackhistory.ID{Name: h.Package, Namespace: h.Namespace}
	for _, deployed := range stackhistory.DeploysOf(id, stacks...) {
		h.Spare(h.Find(deployed))
	}
}
