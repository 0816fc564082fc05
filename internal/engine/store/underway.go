package store

import (
	"context"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
)

// Secrets names those that the store writes for a package, as a step's targets.
func Secrets(subject receipt.Subject) []string {
	recorded := record.SecretName(subject)
	return flow.ZarfSecrets(subject.Name(), recorded, backupPrefix+recorded, Store{Subject: subject}.outputsSecret())
}

// StateSecrets names zarf's state and its backup, which an init also writes.
func StateSecrets() []string {
	return flow.ZarfSecrets(state.ZarfStateSecretName, backupPrefix+state.ZarfStateSecretName)
}

// NoteStep adds to the receipts' note of what is under way. Its hand is Store.Note.
func NoteStep(subject receipt.Subject, more receipt.Underway) flow.Step {
	return flow.Step{Kind: flow.Note, Targets: flow.ZarfSecrets(subject.Name()), Work: more}
}

// HelmNoteStep is NoteStep for one Helm operation.
func HelmNoteStep(subject receipt.Subject, release string, operation receipt.HelmOperation) flow.Step {
	return NoteStep(subject, receipt.Underway{Releases: map[string]receipt.HelmOperation{release: operation}})
}

// Note takes a NoteStep, between Begin and Commit.
func (s Store) Note(ctx context.Context, receipts *receipt.Set, step flow.Step) error {
	more, _ := step.Work.(receipt.Underway)
	receipts.Note(more)
	return s.receipts().Save(ctx, receipts)
}

// Settle takes out of the note what the run has seen to, for Commit to store.
func (s Store) Settle(ctx context.Context, receipts *receipt.Set, runner *flow.Runner) {
	receipts.Settle(func(noted *receipt.Underway) {
		if runner.HasDone(string(flow.Note)) && runner.IsTidy() {
			noted.Holds = nil
		}
		for key := range noted.Releases {
			if runner.HasDone(flow.OfRelease(key)) || isSettled(ctx, s.Client, receipts, key) {
				delete(noted.Releases, key)
			}
		}
	})
}

// isSettled is false of a release that cannot be read.
func isSettled(ctx context.Context, client *kube.Client, receipts *receipt.Set, release string) bool {
	latest, err := client.LastRelease(ctx, kube.ParseReleaseKey(release))
	return err == nil && !receipts.LeftUnsettled(latest)
}

// NoteEntryClosed is the last write of a run that has stored its outcome in the history.
func (s Store) NoteEntryClosed(ctx context.Context) error {
	receipts, err := s.receipts().Load(ctx)
	if err != nil || !receipts.HasOpenEntry() {
		return err
	}
	receipts.Settle(func(noted *receipt.Underway) { noted.OpenEntry = false })
	return s.receipts().Save(ctx, receipts)
}

// LeftUnsettled reports whether it was a run of ours that left a latest revision pending or uninstalling.
func (c Contents) LeftUnsettled(latest *kube.Release) bool {
	// Before there was a note, a rollback left only its unfinished receipts.
	isEarlierRollback := c.Receipts.Underway == nil && c.Unfinished() && latest.Status == "pending-rollback"
	return isEarlierRollback || c.Receipts.LeftUnsettled(latest)
}
