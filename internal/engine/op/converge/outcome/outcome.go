// Package outcome is the last stage: it takes a plan's steps, and records what was applied.
//
// Anyone can write to the cluster while zarf runs, so nothing that is read afterwards is vouched for unless it can be
// told from other people's work.
package outcome

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
)

// Outcome is what a run did. After a failure it holds as much as is known.
type Outcome struct {
	// Started lists the components that zarf began. Finished lists those that ended well, last actions included.
	Started, Finished []string
	// State is zarf's state as zarf used it, in the form of inputs.
	State map[string]string
	// Variables are the task's, with the files that the run itself made.
	Variables map[string]inputs.Variable
	// Releases are the revisions that the finished components wrote.
	Releases map[kube.ReleaseName]observed.Release
	// Capabilities holds, for each finished component, what its releases' charts asked about the cluster.
	Capabilities map[string]map[string]kube.Capabilities
	// Files are what each finished component left on the host.
	Files map[string][]drift.File
	// Outputs are the variables at the end of a run that succeeded, if the plan stores any.
	Outputs map[string]store.Output
	// Sensitive lists, for each planned component, the fields of its releases that hold secrets.
	Sensitive map[string]preview.Fields

	// After is what is stored now, which is for the result and not for receipts. It is nil if it could not be read.
	After *observed.Snapshot
	// Changes are what happened to objects, if the task wants a diff. They are not masked.
	Changes []drift.Change
	// Pruned names what has been pruned. Deletions are the objects that went with it, if the task wants a diff.
	Pruned    []string
	Deletions []removing.Deletion
	// Kept is the data that the run has left behind.
	Kept ownership.Kept
	// Undone is set if the deploy failed under rollback_on_failure.
	Undone *stackitem.Undone
	// Reversal is set if the run's stack may yet take it back.
	Reversal *rollingback.Reversal
}
