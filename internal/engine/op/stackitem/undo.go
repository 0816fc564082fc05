package stackitem

import (
	"context"
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Reversal is a package's run that has ended, and whose stack has yet to succeed or fail.
// Each method takes the package's lock, in a task that has the item's common parameters.
type Reversal interface {
	// Undo takes the run back. It may be called again after an error.
	Undo(ctx context.Context, task *module.Task) (*Undone, error)
	// Commit deletes the data that the run has given up, which had to last until now.
	Commit(ctx context.Context, task *module.Task) error
}

// Undone is what an undo did, and what it could not.
type Undone struct {
	// Restored and Uninstalled name Helm releases. Stranded are those with no revision to return to.
	Restored, Uninstalled, Stranded []string
	// ActionsRan lists the components whose actions were started, FilesWritten those that may
	// have written to the host, and Unfinished those that the next run deploys again.
	ActionsRan, FilesWritten, Unfinished []string
	Kept                                 ownership.Kept
	// Deployed says that the package was there before the run, in Version.
	Deployed   bool
	Version    string
	IsComplete bool
}

// Remarks are a sentence for each list that is not empty.
func (u *Undone) Remarks() []string {
	var lines []string
	say := func(format string, names []string) {
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf(format, strings.Join(phrase.Abridge(names, 10), ", ")))
		}
	}
	say("These Helm releases were restored to their earlier revisions: %s.", u.Restored)
	say("These were new, and were uninstalled: %s.", u.Uninstalled)
	say("These had no earlier revision that succeeded, and stay as this deploy left them: %s.", u.Stranded)
	say("These are kept, so that no data is lost: %s.", u.Kept.Names())
	say("Actions cannot be undone, and those of these components ran: %s.", u.ActionsRan)
	say("The files of these components stay on the host until the earlier deploy's task runs again: %s.",
		u.FilesWritten)
	say("The next run deploys these components again: %s.", u.Unfinished)
	return lines
}
