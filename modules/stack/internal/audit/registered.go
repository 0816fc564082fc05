package audit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

// registered is what Ansible registers for a task of zarf_stack.
// A task that never reached the module has only Ansible's keys.
type registered struct {
	Failed      bool  `json:"failed"`
	Unreachable bool  `json:"unreachable"`
	Msg         any   `json:"msg"`
	Warnings    []any `json:"warnings"`
	Diff        []struct {
		module.Diff
		Position int `json:"position"`
	} `json:"diff"`
	Zarf struct {
		Packages []stackItem `json:"packages"`
		stackKeys
	} `json:"zarf"`
	// The role's call of the module returns those keys and its failure here.
	Packages []stackItem `json:"packages"`
	stackKeys
	Failure string `json:"failure"`
	// Results are those of a loop, in which each call judges some of the packages.
	Results []registered `json:"results"`
}

type stackKeys struct {
	Clusters []Inspection `json:"clusters"`
	Run      struct {
		Label string `json:"label"`
	} `json:"run"`
}

type stackItem struct {
	packageFacts
	Status string `json:"status"`
	// Zarf is what the item's own module returns.
	Zarf struct {
		Unrepaired []string `json:"unrepaired"`
	} `json:"zarf"`
}

// calls lists a loop's results, or else the task's one.
func (r registered) calls() []registered {
	if len(r.Results) == 0 {
		return []registered{r}
	}
	calls := slices.Clone(r.Results)
	// Ansible moves the calls' warnings to the loop.
	calls[0].Warnings = slices.Concat(r.Warnings, calls[0].Warnings)
	return calls
}

// packageStatuses translates zarf_stack's words. Any other is no verdict.
var packageStatuses = map[string]status{
	"ok": statusOK, "changed": statusDiffers, "failed": statusFailed, "skipped": statusSkipped,
}

// taskTimeout matches what the releases of Ansible say when a task's timeout ends it.
var taskTimeout = regexp.MustCompile(`Timed out after \d+ second|failed to execute in the expected time frame`)

func (r registered) message() string {
	if r.Msg == nil {
		return ""
	}
	message := strings.TrimSpace(params.String(r.Msg))
	if taskTimeout.MatchString(message) {
		return "The check did not end in time. See that the host and its cluster answer, " +
			"or raise zarf_audit_timeout. Ansible says: " + message
	}
	return message
}

func (r registered) packages() []checkedPackage {
	diffs := map[int][]objectDiff{}
	for _, entry := range r.Diff {
		diffs[entry.Position] = append(diffs[entry.Position], unified(entry.Diff))
	}
	var packages []checkedPackage
	for _, item := range slices.Concat(r.Zarf.Packages, r.Packages) {
		p := checkedPackage{
			Status: cmp.Or(packageStatuses[item.Status], statusUnchecked), packageFacts: item.packageFacts,
			Unrepaired: orEmpty(item.Zarf.Unrepaired), Diffs: orEmpty(diffs[item.Position]),
		}
		p.Reasons, p.Unhealthy, p.Warnings = orEmpty(p.Reasons), orEmpty(p.Unhealthy), orEmpty(p.Warnings)
		if p.Status == statusOK && len(p.Unrepaired) > 0 {
			p.Status = statusDiffers
		}
		packages = append(packages, p)
	}
	return packages
}

// ownWarnings leaves out those that the task repeats from its packages.
func (r registered) ownWarnings(packages []checkedPackage) (own []string) {
	for _, entry := range r.Warnings {
		warning := params.String(entry)
		repeats := func(p checkedPackage) bool {
			return slices.ContainsFunc(p.Warnings, func(said string) bool { return strings.Contains(warning, said) })
		}
		if !slices.ContainsFunc(packages, repeats) {
			own = append(own, warning)
		}
	}
	return own
}

func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

const contextLines = 3

func unified(diff module.Diff) objectDiff {
	if diff.Prepared != "" {
		return objectDiff{Text: diff.Prepared}
	}
	lines := func(text string) []string {
		if text == "" {
			return nil
		}
		return difflib.SplitLines(strings.TrimSuffix(text, "\n"))
	}
	// It fails only if its own buffer does.
	text, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{
		A: lines(diff.Before), B: lines(diff.After), Context: contextLines,
	})
	return objectDiff{Object: cmp.Or(diff.AfterHeader, diff.BeforeHeader), Text: text}
}
