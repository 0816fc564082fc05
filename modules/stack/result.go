package stack

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/audit"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type result struct {
	module.Report
	Name       string                 `json:"name" result:"verbatim" doc:"The stack's name."`
	PlanDigest string                 `json:"planDigest" result:"verbatim" doc:"Names the plan that the task found. Give it as plan_digest to apply exactly that plan. Empty if a package cannot be planned."`
	Packages   []packageResult        `json:"packages" doc:"Every item, in the order of the stack, with the removal of each package that is pruned."`
	Run        *stackhistory.Standing `json:"run" doc:"Where the stack stands in its history after the task. In check mode, where it stands now, with the previous that a real run would return. Null for a stack with no name."`
	Rollback   *rollbackResult        `json:"rollback" doc:"What rollback_on_failure did. Null unless the run failed with it set, and had something to undo."`
	Dropped    []droppedResult        `json:"dropped" doc:"The packages that the stack had deployed and no longer lists."`
	Steps      []plan.Listed          `json:"steps" doc:"Every write that the stack planned, in order. Check mode lists the same."`
	ownership.Leaving

	Clusters []audit.Inspection `json:"clusters,omitempty" doc:"With check_cluster, each cluster that the items deploy to. Most stacks have one."`
}

type rollbackResult struct {
	Complete     bool     `json:"complete" doc:"Every package's Helm releases and records are as they were before the run."`
	Restored     []string `json:"restored" result:"verbatim" doc:"The items that are back at their earlier deploys, in the order in which they went back."`
	Removed      []string `json:"removed" result:"verbatim" doc:"The items that the run had added, and that are gone again. Their data is in kept."`
	NotUndone    []string `json:"notUndone" result:"verbatim" doc:"The items that stay, wholly or in part, as the run left them, such as an init. The message says why."`
	ActionsRan   []string `json:"actionsRan" result:"verbatim" doc:"The components whose actions or data injections were started, as item/component. What they did is not undone."`
	FilesWritten []string `json:"filesWritten" result:"verbatim" doc:"The components whose files may be on the host as the failed release has them."`

	// causes has a sentence for each of NotUndone.
	causes []string
}

type droppedResult struct {
	Name      string `json:"name" result:"verbatim" doc:"The package's name."`
	Namespace string `json:"namespace" result:"verbatim" doc:"The namespace that overrides the package's own, or empty."`
	Pruned    bool   `json:"pruned" doc:"Whether the task removed it, or would."`
	Reason    string `json:"reason" doc:"Why it stays deployed, or empty if it is pruned."`
}

// packageResult is made of what the item's own task has already masked.
type packageResult struct {
	Position        int               `json:"position" doc:"Its place in the stack, from 1."`
	Name            string            `json:"name" result:"verbatim" doc:"The package's name."`
	Namespace       string            `json:"namespace" result:"verbatim" doc:"The namespace that overrides the package's own, or empty."`
	Version         string            `json:"version" result:"verbatim" doc:"The version that the stack asks for."`
	DeployedVersion string            `json:"deployedVersion" result:"verbatim" doc:"The version that the cluster has after the task, or empty."`
	PackageType     string            `json:"packageType" result:"verbatim" doc:"init or package."`
	State           string            `json:"state" result:"verbatim" doc:"present or absent."`
	Path            string            `json:"path" doc:"The package's path or address."`
	Status          string            `json:"status" result:"verbatim" doc:"ok, changed, failed, blocked by a failure, rolled-back after one, or skipped."`
	Changed         bool              `json:"changed" doc:"Whether it changed anything, or would, which a failed one may have too."`
	Msg             string            `json:"msg" doc:"What happened to it, or why it failed."`
	Reasons         []module.Reason   `json:"reasons" doc:"Why it changed, or would change, something."`
	Warnings        []string          `json:"warnings" doc:"Its warnings."`
	Outputs         map[string]string `json:"outputs" result:"verbatim" doc:"The variables that its outputs names. A sensitive one is masked, unless include_credentials is set."`
	OutputsUnknown  []string          `json:"outputsUnknown" result:"verbatim" doc:"The outputs that an action has yet to set."`
	Health          string            `json:"health" result:"verbatim" doc:"With check_health: healthy, unhealthy or absent. Otherwise empty."`
	Unhealthy       []string          `json:"unhealthy" doc:"With check_health: each of its objects that is not ready, and why."`
	Prerequisites   map[string]any    `json:"prerequisites" result:"verbatim" doc:"The verdict on its prerequisites, with the keys that zarf_prerequisites returns. Empty if none were checked."`
	Zarf            map[string]any    `json:"zarf" result:"verbatim" doc:"What its own module returns under zarf."`
}
