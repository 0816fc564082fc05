package converge

import "github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"

// RollbackResult says what became of a failed deploy.
type RollbackResult struct {
	Complete     bool     `json:"complete" doc:"The Helm releases, zarf's record and the receipts are all as they were before."`
	Restored     []string `json:"restored" result:"verbatim" doc:"The Helm releases that are back at their earlier revisions, as namespace/name."`
	Uninstalled  []string `json:"uninstalled" result:"verbatim" doc:"The Helm releases that the deploy had installed, and that are gone again."`
	ActionsRan   []string `json:"actionsRan" result:"verbatim" doc:"The components whose actions or data injections were started. What they did is not undone."`
	FilesWritten []string `json:"filesWritten" result:"verbatim" doc:"The components whose files may be on the host as the failed build has them."`
}

func (r *Result) describeUndo(undone *stackitem.Undone) {
	if undone != nil {
		r.Rollback = &RollbackResult{
			undone.IsComplete, undone.Restored, undone.Uninstalled, undone.ActionsRan, undone.FilesWritten,
		}
	}
}
