package removing

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/preview"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Deletion is a live object that the uninstall of a release deletes.
type Deletion struct {
	drift.Change
	Release *kube.Release
}

// Survivor reads an object that was to be deleted. It returns nil if that very object is gone.
func Survivor(ctx context.Context, client *kube.Client, planned Deletion) (*unstructured.Unstructured, error) {
	live, err := client.Get(ctx, planned.Ref)
	if live == nil || live.GetUID() != planned.Before.GetUID() {
		return nil, err
	}
	return live, nil
}

// Happened keeps the deletions that did happen.
func Happened(ctx context.Context, client *kube.Client, deletions []Deletion) ([]Deletion, error) {
	var done []Deletion
	for _, planned := range deletions {
		live, err := Survivor(ctx, client, planned)
		if err != nil {
			return deletions, err
		}
		if live == nil || live.GetDeletionTimestamp() != nil {
			done = append(done, planned)
		}
	}
	return done, nil
}

// Masker is for a task that does not know what a revision was deployed with.
// It hides every value unless a receipt describes that revision.
func Masker(secrets *redact.Set, receipts []*receipt.Receipt, revision *kube.Release) (preview.Masker, error) {
	secrets.AddUnlessWord(redact.Find(revision.Config, nil)...)
	masker := preview.Masker{Secrets: secrets, HideOld: true}
	hash, err := kube.Hash(revision.Objects)
	for _, have := range receipts {
		masker.Fields = append(masker.Fields, have.Sensitive...)
		masker.HideOld = masker.HideOld && have.Releases[revision.Key()] != hash
	}
	return masker, err
}

// AddDiffs shows the objects that go. The receipts are those from before the run.
func AddDiffs(task *module.Task, receipts []*receipt.Receipt, deletions []Deletion) (err error) {
	var masker preview.Masker
	for i, going := range deletions {
		if i == 0 || going.Release != deletions[i-1].Release {
			if masker, err = Masker(task.Secrets, receipts, going.Release); err != nil {
				return err
			}
		}
		diffs, err := masker.Diffs([]drift.Change{going.Change})
		if err != nil {
			return err
		}
		task.AddDiff(diffs...)
	}
	return nil
}
