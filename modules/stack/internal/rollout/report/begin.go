package report

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/zarf-ansible/zarf-ansible/internal/base/atomicfile"
	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// begin judges the previews. In check mode it also writes the plan, unless it is holding the fleet to one.
func begin(
	ctx context.Context, task *module.Task, p *parameters, answers map[string][]rollout.Answer,
) (state *rollout.State, planPath string, _ error) {
	previews := make([]rollout.Preview, len(p.Hosts))
	for i, host := range p.Hosts {
		previews[i].Host = host
		if len(answers[host]) > 0 {
			previews[i].Answer = answers[host][0]
		}
	}
	fleet, err := rollout.Agree(previews)
	if err == nil {
		err = locateGates(task, previews)
	}
	var reviewed *rollout.Plan
	planPath = filepath.Join(p.Dest, "rollout.plan")
	if err == nil && fleet.Plan != "" {
		planPath = locate(task, fleet.Plan)
		reviewed, err = readPlan(planPath)
		if task.CheckMode && errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err != nil {
		return rollout.Refused(previews, err), "", nil
	}
	state = rollout.Begin(previews, fleet, p.Groups, reviewed)
	for _, warning := range state.Warnings {
		task.Warn("%s", warning)
	}
	// A plan of a rollout that would halt is no plan to approve, and must not replace one.
	if !task.CheckMode || reviewed != nil || state.Halt != "" {
		return state, "", nil
	}
	text, err := state.PlanText(previews, fleet, time.Now())
	if err == nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(planPath), 0o700), atomicfile.Write(ctx, planPath, []byte(text)))
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot write the plan: %w; set zarf_report_dir or %s to a place that this user "+
			"can write", err, rollout.PlanVariable)
	}
	return state, planPath, nil
}

// locate starts a relative path where the command was typed.
func locate(task *module.Task, path string) string { return task.Env.Abs(task.Env.Expand(path)) }

func readPlan(path string) (*rollout.Plan, error) {
	text, err := planfile.ReadStart(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; run the playbook with --check to make a plan", rollout.PlanVariable, err)
	}
	plan, err := rollout.ParsePlan(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", rollout.PlanVariable, path, err)
	}
	return plan, nil
}

// locateGates makes each gate's path absolute, and reads each file once.
func locateGates(task *module.Task, previews []rollout.Preview) error {
	checked := map[string]bool{}
	for i := range previews {
		gate := &previews[i].Settings.Gate
		if *gate == "" {
			continue
		}
		*gate = locate(task, *gate)
		if checked[*gate] {
			continue
		}
		checked[*gate] = true
		if err := checkGate(*gate); err != nil {
			return fmt.Errorf("%s: %w", rollout.GateVariable, err)
		}
	}
	return nil
}

// checkGate refuses a file with no task, which every site would pass, and a playbook, which every site would fail.
func checkGate(path string) error {
	text, err := textfile.Read(path)
	if err != nil {
		return fmt.Errorf("%w; name a file on the controller, where a relative path starts where the command was typed",
			err)
	}
	if strings.HasPrefix(string(text), "$ANSIBLE_VAULT;") {
		return nil
	}
	documents, err := textfile.Documents(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(documents) != 1 || documents[0].Kind != yaml.SequenceNode || len(documents[0].Content) == 0 {
		return fmt.Errorf("%s is not a list of tasks; write it as you would a file for include_tasks", path)
	}
	for _, task := range documents[0].Content {
		var keys map[string]yaml.Node
		err := task.Decode(&keys)
		if _, isPlay := keys["hosts"]; err != nil || isPlay {
			return fmt.Errorf("line %d of %s is not a task; the file holds only tasks, with no play around them",
				task.Line, path)
		}
	}
	return nil
}
