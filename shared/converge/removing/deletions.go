package removing

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ownership"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/preview"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
)

// Deletion is a live object that the uninstall of a release deletes.
type Deletion struct {
	drift.Change
	Release *kube.Release
}

// Deletions lists what the uninstalls delete, in the order of the releases.
func Deletions(releases []*kube.Release, objects ownership.Observed, uninstall ownership.UninstallPlan) (deletions []Deletion) {
	for _, going := range releases {
		for _, ref := range uninstall.Deleted[going.Key()] {
			deletions = append(deletions, Deletion{drift.Change{Ref: ref, Action: drift.Delete, Before: objects.Live[ref].Content}, going})
		}
	}
	return deletions
}

// Changes leaves out the releases.
func Changes(deletions []Deletion) (changes []drift.Change) {
	for _, going := range deletions {
		changes = append(changes, going.Change)
	}
	return changes
}

// Survivor reads an object that was to be deleted. It returns nil if that very object is gone.
func Survivor(ctx context.Context, client *kube.Client, planned Deletion) (*unstructured.Unstructured, error) {
	_, resource, err := client.Locate(planned.Before, planned.Ref.Namespace)
	var live *unstructured.Unstructured
	if err == nil {
		live, err = resource.Get(ctx, planned.Ref.Name, metav1.GetOptions{})
	}
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err), err == nil && live.GetUID() != planned.Before.GetUID():
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", planned.Ref, err)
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

// Masker is for a task that does not know what a revision was deployed with. It hides every value unless a receipt describes that revision.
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
