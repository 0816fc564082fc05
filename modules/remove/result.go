package remove

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/drift"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/preview"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/redact"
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
	r.result.ChangedSignal, described.Remaining = module.SignalComplete, p.remaining
	for _, going := range p.uninstalls() {
		described.Releases = append(described.Releases, going.Key())
	}
	for _, step := range p.steps {
		described.Components = append(described.Components, step.Name)
		if step.runsCommands() {
			r.result.ChangedSignal, r.result.ChangedUndeclared = module.SignalPartial, append(r.result.ChangedUndeclared, step.Name)
		}
	}
	verb := map[bool]string{true: "would remove", false: "removed"}[r.task.CheckMode]
	switch {
	case len(p.steps) > 0:
		r.task.Msg = fmt.Sprintf("%s %s (%s)", verb, r.subject.Package, strings.Join(described.Components, ", "))
	case p.Changes():
		r.task.Msg = fmt.Sprintf("%s the empty record of %s", verb, r.subject.Package)
	case len(p.remaining) > 0:
		r.task.Msg = fmt.Sprintf("the selected components of %s are not deployed", r.subject.Package)
	default:
		r.task.Msg = r.subject.Package + " is not deployed"
	}
}

// masker hides every value of a release that no receipt describes: the task does not know what it was deployed with.
func (r *removal) masker(s *observed, going *kube.Release) (preview.Masker, error) {
	r.task.Secrets.AddUnlessWord(redact.Find(going.Config, nil)...)
	masker := preview.Masker{Secrets: r.task.Secrets, HideOld: true}
	hash, err := kube.Hash(going.Objects)
	for _, have := range s.receiptsBefore {
		masker.Fields = append(masker.Fields, have.Sensitive...)
		masker.HideOld = masker.HideOld && have.Releases[going.Key()] != hash
	}
	return masker, err
}

// addDiffs shows the objects that go, or the reasons if there are none.
func (r *removal) addDiffs(s *observed, deletions []deletion, reasons []module.Reason) (err error) {
	if !r.task.WantDiff {
		return nil
	}
	var masker preview.Masker
	for i, going := range deletions {
		if i == 0 || going.release != deletions[i-1].release {
			if masker, err = r.masker(s, going.release); err != nil {
				return err
			}
		}
		diffs, err := masker.Diffs([]drift.Change{going.Change})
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
