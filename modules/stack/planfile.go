package stack

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// writePlan writes plan_file: a line for each package, and then the reasons, warnings and diffs of those that have any.
func (s *stack) writePlan(ctx context.Context) error {
	head, err := s.planHead(ctx)
	if err != nil {
		return err
	}
	details, err := s.planDetails()
	if err != nil {
		return err
	}
	return atomicfile.Write(ctx, s.params.PlanFile, []byte(head.String()+details))
}

// planHead is masked, so it compares with one that was read from a file.
func (s *stack) planHead(ctx context.Context) (planfile.Head, error) {
	head := planfile.Head{Stack: s.params.Name, Digest: s.plan.Digest, Time: time.Now(), Cluster: s.clusterNames(ctx)}
	for at, preview := range s.previews() {
		it := s.items[at]
		line := planfile.Package{
			Action: planfile.Skipped, Name: planfile.OneLine(s.task.Secrets.Mask(preview.Label)),
			Version: strings.Join(strings.Fields(s.task.Secrets.Mask(it.pkg.version)), "_"),
			Build:   fmt.Sprintf("%.12s", strings.TrimPrefix(it.pkg.identity, "sha256:")),
		}
		if !it.skipped {
			line.Action = plannedAction(it)
		}
		if !it.skipped && !preview.Failed {
			digest, err := stackitem.Digest(preview.Name, preview.Summary.Fingerprint)
			if err != nil {
				return head, err
			}
			line.Digest = fmt.Sprintf("%.16s", strings.TrimPrefix(digest, "sha256:"))
		}
		head.Packages = append(head.Packages, line)
	}
	return head, nil
}

// clusterNames lists the clusters of the items, as their kubeconfigs name them.
func (s *stack) clusterNames(ctx context.Context) string {
	var names []string
	namer := module.Define(module.Spec{Name: "zarf_stack"},
		func(_ context.Context, task *module.Task, _, _ *struct{}) error {
			config, err := kubeconfig.Load(task.Common.Kubeconfig, task.Common.Context)
			if err != nil {
				return err
			}
			name := config.Contexts[config.CurrentContext].Cluster
			server, err := url.Parse(config.Clusters[name].Server)
			if err != nil {
				return err
			}
			server.User = nil
			names = append(names, fmt.Sprintf("%s at %s", name, server))
			return nil
		})
	clusters := map[string]map[string]any{}
	for _, it := range s.items {
		clusters[it.node.Cluster] = s.clusterArguments(it)
	}
	if len(clusters) == 0 {
		clusters[""] = s.homeArguments()
	}
	for _, args := range clusters {
		s.task.Run(ctx, module.Subtask{Module: namer, Args: args})
	}
	if len(names) == 0 {
		return "none, as no kubeconfig names one"
	}
	return s.task.Secrets.Mask(strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", "))
}

// clusterArguments lead to an item's cluster.
func (s *stack) clusterArguments(it *item) map[string]any {
	args := s.arguments(it, it.own, commonFields)
	delete(args, "status_file")
	delete(args, "log_file")
	return args
}

func (s *stack) planDetails() (string, error) {
	var details strings.Builder
	for _, it := range s.items {
		if it.skipped {
			continue
		}
		answer := it.planned.answer
		if !answer.Failed && !answer.Changed && len(answer.Warnings) == 0 {
			continue
		}
		heading := strings.TrimSpace(s.label(it) + " " + it.pkg.version)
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
				return "", err
			}
		}
	}
	return s.task.Secrets.Mask(details.String()), nil
}

func plannedAction(it *item) string {
	switch answer := it.planned.answer; {
	case answer.Failed:
		return planfile.Fails
	case !answer.Changed:
		return planfile.OK
	case it.dropped != nil:
		return planfile.Prune
	case it.absent:
		return planfile.Remove
	}
	return planfile.Deploy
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
