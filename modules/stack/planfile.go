package stack

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// writePlan writes plan_file: a line for each package, and then the reasons, warnings and diffs of those that have any.
func (s *stack) writePlan(ctx context.Context, digest string) error {
	if s.params.PlanFile == "" {
		return nil
	}
	var list, details strings.Builder
	for _, it := range s.items {
		heading := strings.TrimSpace(s.label(it) + " " + it.pkg.version)
		if it.skipped {
			fmt.Fprintf(&list, "  %-9s%s\n", statusSkipped, heading)
			continue
		}
		answer := it.planned.answer
		fmt.Fprintf(&list, "  %-9s%s\n", plannedAction(it), heading)
		if !answer.Failed && !answer.Changed && len(answer.Warnings) == 0 {
			continue
		}
		fmt.Fprintf(&details, "\n== %s\n%s\n", heading, s.task.Secrets.MaskMessage(answer.Msg))
		if it.pkg.identity != "" {
			fmt.Fprintf(&details, "Identity: %s\n", it.pkg.identity)
		}
		for _, reason := range answer.Report.Reasons {
			fmt.Fprintf(&details, "Reason: %s\n", strings.TrimPrefix(reason.Component+": "+reason.Detail, ": "))
		}
		for _, warning := range answer.Warnings {
			fmt.Fprintf(&details, "Warning: %s\n", warning)
		}
		for _, diff := range answer.Diffs {
			if err := writeDiff(&details, diff); err != nil {
				return err
			}
		}
	}
	head := fmt.Sprintf("Plan of the %s\nDigest: %s\n\n",
		strings.TrimSpace("stack "+s.params.Name), cmp.Or(digest, "none, as a package would fail"))
	return atomicfile.Write(ctx, s.params.PlanFile, []byte(head+s.task.Secrets.Mask(list.String()+details.String())))
}

func plannedAction(it *item) string {
	switch answer := it.planned.answer; {
	case answer.Failed:
		return "fails"
	case !answer.Changed:
		return statusOK
	case it.dropped != nil:
		return "prune"
	case it.absent:
		return "remove"
	}
	return "deploy"
}

func writeDiff(to io.Writer, diff module.Diff) error {
	if _, err := fmt.Fprint(to, "\n", diff.Prepared); err != nil {
		return err
	}
	const contextLines = 3
	return difflib.WriteUnifiedDiff(to, difflib.UnifiedDiff{
		FromFile: diff.BeforeHeader, A: linesOf(diff.Before),
		ToFile: diff.AfterHeader, B: linesOf(diff.After), Context: contextLines,
	})
}

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return difflib.SplitLines(strings.TrimSuffix(text, "\n"))
}
