package remove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	helmkube "helm.sh/helm/v4/pkg/kube"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/preview"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Package packageResult `json:"package" doc:"The package, and what the task sets out to remove of it."`
}

type packageResult struct {
	Name       string   `json:"name" result:"verbatim" doc:"The package's name."`
	Components []string `json:"components" result:"verbatim" doc:"The components that go, in the order of their removal."`
	Releases   []string `json:"releases" result:"verbatim" doc:"The Helm releases that go with them, as namespace/name."`
	Remaining  []string `json:"remaining" result:"verbatim" doc:"The components that stay deployed."`
}

func (r *removal) report(p plan) {
	described := &r.result.Package
	r.result.Reasons, r.result.ChangedSignal, described.Remaining = p.reasons, module.SignalComplete, p.remaining
	for _, step := range p.steps {
		described.Components = append(described.Components, step.Name)
		for _, going := range step.releases {
			if going.latest != nil && !slices.Contains(described.Releases, going.String()) {
				described.Releases = append(described.Releases, going.String())
			}
		}
		if step.runsCommands() {
			r.result.ChangedSignal, r.result.ChangedUndeclared = module.SignalPartial, append(r.result.ChangedUndeclared, step.Name)
		}
	}
	for _, warning := range p.warnings {
		r.task.Warn("%s", warning)
	}
	verb := map[bool]string{true: "would remove", false: "removed"}[r.task.CheckMode]
	switch {
	case len(p.steps) > 0:
		r.task.Msg = fmt.Sprintf("%s %s (%s)", verb, r.subject.Package, strings.Join(described.Components, ", "))
	case !p.empty():
		r.task.Msg = fmt.Sprintf("%s the empty record of %s", verb, r.subject.Package)
	case len(p.remaining) > 0:
		r.task.Msg = fmt.Sprintf("the selected components of %s are not deployed", r.subject.Package)
	default:
		r.task.Msg = r.subject.Package + " is not deployed"
	}
}

// deletion is a live object that an uninstall deletes, and what its diff may not show.
type deletion struct {
	drift.Change
	masker preview.Masker
}

// doomed lists the deletions of a plan, if a diff is wanted.
func (r *removal) doomed(ctx context.Context, s *situation, p plan) ([]deletion, error) {
	var all []deletion
	listed := map[kube.Ref]bool{}
	for _, step := range p.steps {
		for _, going := range step.releases {
			if !r.task.WantDiff || going.latest == nil {
				continue
			}
			masker, err := r.masker(s, going)
			if err != nil {
				return nil, err
			}
			for _, object := range going.latest.Objects {
				if _, kept := object.GetAnnotations()[helmkube.ResourcePolicyAnno]; kept {
					continue
				}
				ref, live, err := fetch(ctx, s.client, object, going.namespace)
				if err != nil {
					return nil, err
				}
				if live != nil && !listed[ref] {
					listed[ref], all = true, append(all, deletion{drift.Change{Ref: ref, Action: drift.Delete, Before: live}, masker})
				}
			}
		}
	}
	return all, nil
}

// masker hides every value of a release that no receipt describes: the task does not know what it was deployed with.
func (r *removal) masker(s *situation, going release) (preview.Masker, error) {
	masker := preview.Masker{Secrets: r.task.Secrets, HideOld: true}
	hash, err := kube.Hash(going.latest.Objects)
	for _, have := range s.mainLedger().Receipts {
		masker.Fields = append(masker.Fields, have.Sensitive...)
		masker.HideOld = masker.HideOld && have.Releases[going.String()] != hash
	}
	return masker, err
}

// fetch returns a nil object if the cluster has none.
func fetch(ctx context.Context, client *kube.Client, object *unstructured.Unstructured, namespace string) (kube.Ref, *unstructured.Unstructured, error) {
	ref, resource, err := client.Locate(object, namespace)
	var live *unstructured.Unstructured
	if err == nil {
		live, err = resource.Get(ctx, ref.Name, metav1.GetOptions{})
	}
	if err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
		return ref, nil, fmt.Errorf("reading %s: %w", ref, err)
	}
	return ref, live, nil
}

// gone keeps the deletions that did happen.
func gone(ctx context.Context, s *situation, doomed []deletion) ([]deletion, error) {
	var happened []deletion
	for _, planned := range doomed {
		_, live, err := fetch(ctx, s.client, planned.Before, planned.Ref.Namespace)
		if err != nil {
			return doomed, err
		}
		if live == nil || live.GetDeletionTimestamp() != nil || live.GetUID() != planned.Before.GetUID() {
			happened = append(happened, planned)
		}
	}
	return happened, nil
}

// addDiffs shows the objects that go, or the reasons if there are none.
func (r *removal) addDiffs(deletions []deletion, reasons []module.Reason) error {
	for _, going := range deletions {
		diffs, err := going.masker.Diffs([]drift.Change{going.Change})
		if err != nil {
			return err
		}
		r.task.AddDiff(diffs...)
	}
	if len(deletions) == 0 {
		for _, reason := range reasons {
			r.task.AddDiff(module.Diff{Prepared: reason.Detail + "\n"})
		}
	}
	return nil
}
