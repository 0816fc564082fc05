package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout/soak"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func failureOf(answer module.Answer) error {
	if answer.Failed {
		return errors.New(answer.Msg)
	}
	return nil
}

// relay makes a subtask's answer this task's.
func (r *run) relay(answer module.Answer) error {
	r.task.Changed = r.task.Changed || answer.Changed
	r.task.Msg = answer.Msg
	r.task.AddDiff(answer.Diffs...)
	for _, warning := range answer.Warnings {
		r.task.Warn("%s", warning)
	}
	return failureOf(answer)
}

func (r *run) preview(ctx context.Context) error {
	sub := module.Subtask{Args: map[string]any{"check_health": true}, CheckMode: true, WantDiff: r.task.WantDiff}
	err := r.relay(r.runStack(ctx, sub, nil))
	r.task.Changed = r.task.Changed && r.task.CheckMode
	if r.stack == nil {
		return err
	}
	r.found.Cluster = r.stack.Head.Cluster
	r.found.PlanDigest = r.stack.Head.Digest
	r.found.Plan = r.stack.Head.Packages
	r.found.LacksLabel = r.stack.LacksLabel
	for _, m := range r.stack.Members {
		r.found.Unhealthy = append(r.found.Unhealthy, m.Unhealthy...)
	}
	if r.task.WantDiff {
		r.found.PlanDetails = r.stack.Details
	}
	if err == nil {
		if err = r.readProgress(ctx); r.stack.makesCluster(err) {
			err = nil
		} else if err != nil {
			err = fmt.Errorf("cannot read the rollout's progress, which each site keeps in its cluster: %w", err)
		}
	}
	r.describeVersions()
	if len(r.unproven) > 0 {
		r.found.BegunWith = r.unproven[0].PlanDigest
		r.task.Changed = r.task.CheckMode
		r.task.Msg += "; it has yet to pass its soak and gate"
	}
	return err
}

func (r *run) deploy(ctx context.Context) error {
	bound := map[string]any{"plan_file": nil}
	if digest := r.params.Order.Digest; digest != "" {
		bound["plan_digest"] = digest
	}
	hasBegun := false
	answer := r.runStack(ctx, module.Subtask{Args: bound, WantDiff: r.task.WantDiff, Label: "stack"},
		func(ctx context.Context, stack *Stack) error {
			if err := r.refuseOtherBuilds(); err != nil {
				return err
			}
			stack.KeepParts() // What is pruned cannot come back.
			for _, m := range stack.Members {
				if m.isPruned() {
					m.Postpone()
				}
			}
			err := r.begin(ctx)
			hasBegun = err == nil
			return err
		})
	failure := r.relay(answer)
	if !hasBegun {
		return failure
	}
	r.describeDeployed(answer)
	if failure != nil {
		return r.failDeploy(ctx, answer)
	}
	if r.params.Order.OnlyLabels && len(r.unproven) == 0 {
		r.found.Passed = true
		return nil
	}
	r.noteRun(answer)
	if err := r.storeProgress(ctx); err != nil {
		return r.fail(ctx, err)
	}
	baseline, err := r.settle(ctx)
	if err != nil {
		return r.fail(ctx, err)
	}
	if !r.params.Order.Soaks && r.params.Order.Gate == "" {
		return r.pass(ctx)
	}
	text, err := json.Marshal(baseline)
	r.found.Baseline = string(text)
	return err
}

// refuseOtherBuilds keeps a file that was replaced during the rollout from skipping the earlier waves.
func (r *run) refuseOtherBuilds() error {
	var others []string
	for _, m := range r.stack.Members {
		was, isPreviewed := planfile.Find(r.params.Order.Plan, m.Line.Name)
		if !m.isPruned() && (!isPreviewed || was.Build != m.Line.Build) {
			others = append(others, m.Line.Name)
		}
	}
	if len(others) == 0 {
		return nil
	}
	return fmt.Errorf("%s is not the build that the rollout previewed, so nothing was written; "+
		"run the playbook again, and it starts with the first wave", strings.Join(others, ", "))
}

// noteRun keeps the run of a named stack's history to which the site would go back.
// A stack that has changed nothing names the run before an earlier release.
func (r *run) noteRun(answer module.Answer) {
	standing, _ := answer.Keys["run"].(map[string]any)
	previous, err := params.Int(standing["previous"])
	for i := range r.unproven {
		if was := &r.unproven[i].Before; err == nil && was.Run == nil && answer.Changed {
			was.Stack, was.Run = r.stack.Name, &previous
		}
	}
}

// resume starts a step after the deploy.
func (r *run) resume(ctx context.Context) error {
	if answer := r.look(ctx); r.stack == nil {
		return errors.Join(failureOf(answer), errNotBack)
	}
	if err := r.readProgress(ctx); err != nil {
		return errors.Join(err, errNotBack)
	}
	r.describeVersions()
	for _, m := range r.stack.Members {
		// Another controller's rollout may have taken the site back meanwhile.
		was, _ := planfile.Find(r.params.Order.Plan, m.Line.Name)
		if was.Action == planfile.Deploy && m.Line.Action == planfile.Deploy && was.Build == m.Line.Build &&
			m.NeedsCluster && m.DeployedVersion != m.Version {
			return fmt.Errorf("%s is no longer at %s, as someone has changed it since the deploy; "+
				"run the playbook again", m.Line.Name, m.Version)
		}
	}
	return nil
}

func (r *run) soak(ctx context.Context) error {
	var baseline soak.Look
	if err := json.Unmarshal([]byte(r.params.Baseline), &baseline); err != nil {
		return fmt.Errorf("baseline must be the zarf.baseline of the site's deploy: %w", err)
	}
	if err := r.resume(ctx); err != nil {
		return err
	}
	r.task.Progress.Step("soaking for %s", r.settings.Soak)
	err := r.watch(ctx, func(ctx context.Context, take soak.Looker) error {
		return soak.Soak(ctx, take, baseline, r.settings.Soak, r.params.Elapsed)
	})
	if err != nil {
		return r.fail(ctx, err)
	}
	r.task.Msg = fmt.Sprintf("healthy for %s", r.settings.Soak)
	if r.params.Order.Gate == "" {
		return r.pass(ctx)
	}
	return nil
}

func (r *run) gate(ctx context.Context) error {
	var failure error
	if r.params.Failure != "" {
		failure = errors.New(r.params.Failure)
	}
	if err := r.resume(ctx); err != nil {
		return errors.Join(failure, err)
	}
	if failure != nil {
		return r.fail(ctx, failure)
	}
	r.task.Msg = "the gate has passed"
	return r.pass(ctx)
}

// pass prunes what the release has dropped, and then marks the site as done.
func (r *run) pass(ctx context.Context) error {
	if err := r.prune(ctx); err != nil {
		return fmt.Errorf("it passed, and then failed to prune: %w\nIt was not rolled back, "+
			"as what is pruned cannot come back. Mend it, and run the playbook again", err)
	}
	r.task.Changed = r.task.Changed || len(r.unproven) > 0
	r.unproven = nil
	if err := r.storeProgress(ctx); err != nil {
		return err
	}
	r.found.Passed = true
	r.task.Msg += "; the site is done"
	return nil
}

func (r *run) prune(ctx context.Context) error {
	isDue := func(m Member) bool {
		was, _ := planfile.Find(r.params.Order.Plan, m.Line.Name)
		return (m.isPruned() && was.Action == planfile.Prune) || (m.DropsParts && was.Build == m.Line.Build)
	}
	if !slices.ContainsFunc(r.stack.Members, isDue) {
		return nil
	}
	said := r.task.Msg
	answer := r.runStack(ctx, module.Subtask{Args: unbound, WantDiff: r.task.WantDiff, Label: "prune"},
		func(_ context.Context, stack *Stack) error {
			for _, m := range stack.Members {
				if m.Line.Action != planfile.OK && !isDue(m) {
					m.Postpone()
				}
			}
			return nil
		})
	err := r.relay(answer)
	r.task.Msg = said + "; " + answer.Msg
	r.describeDeployed(answer)
	if err == nil {
		_, err = r.settle(ctx)
	}
	return err
}

// describeVersions goes by the stack's last preview.
func (r *run) describeVersions() {
	earlier := r.found.Versions
	r.found.Versions = nil
	for _, m := range r.stack.Members {
		versions := rollout.Versions{
			Name: m.Line.Name, Before: m.DeployedVersion, Wanted: m.wanted(), Deployed: m.DeployedVersion,
		}
		at := slices.IndexFunc(earlier, func(v rollout.Versions) bool { return v.Name == versions.Name })
		if entry := r.entryOf(m.Subject); entry != nil {
			versions.Before = entry.Before.Version
		} else if at >= 0 {
			versions.Before = earlier[at].Before
		}
		r.found.Versions = append(r.found.Versions, versions)
	}
}

// describeDeployed corrects the versions for what a real run of the stack has done.
func (r *run) describeDeployed(answer module.Answer) {
	r.describeVersions()
	packages, _ := answer.Keys["packages"].([]any)
	for i, m := range r.stack.Members {
		if m.Place >= len(packages) {
			continue
		}
		if described, _ := packages[m.Place].(map[string]any); described["status"] != "skipped" {
			r.found.Versions[i].Deployed, _ = described["deployedVersion"].(string)
		}
	}
}
