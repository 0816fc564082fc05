// Package report is the module zarf_rollout_report. Between the waves of a rollout, it says which sites are next,
// and writes the report.
package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/reportpage"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/rollout"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Module is zarf_rollout_report, at the version of the binary that holds it.
func Module(version string) module.Module {
	return module.Define(module.Spec{
		Name: "zarf_rollout_report", Version: version, ReadOnly: true,
		Short: "Choose the next wave of a rollout, and write its report",
		Description: `Part of the playbook airgap.zarf.rollout, and not meant for other playbooks. It takes what the
sites registered from zarf_rollout_site, decides which go next or that the rollout halts, and leaves rollout.json and
rollout.html in a folder. It reaches no cluster, and succeeds whatever became of the sites.

In check mode it starts no wave. It still writes the report, and beside it the fleet's plan, as rollout.plan.`,
		Examples: `
- name: Report on one site's preview
  airgap.zarf.zarf_rollout_report:
    dest: /var/lib/zarf-rollout
    hosts: [north]
    answers:
      north: ["{{ site | combine({'step': 'preview', 'variables': {}}) }}"]
  delegate_to: localhost
`,
	}, run)
}

type parameters struct {
	Dest    string              `param:"dest,required,path" doc:"The folder for the files, which only their owner can read. It is made if it is missing."`
	Hosts   []string            `param:"hosts,required" doc:"The sites, in the inventory's order."`
	Answers map[string]any      `param:"answers,required" doc:"For each host, a list of what it registered: its preview at first, and then the steps of its wave."`
	Groups  map[string][]string `param:"groups" doc:"The inventory's groups."`
	State   string              `param:"state" doc:"After a wave, the state that the last call returned."`
}

type result struct {
	State    string                   `json:"state" doc:"The rollout so far, for the next call."`
	Wave     int                      `json:"wave" doc:"The number of the wave that is next, or 0 if none is."`
	Waves    int                      `json:"waves_left" doc:"How many waves have a site with something to do."`
	Orders   map[string]rollout.Order `json:"orders" doc:"For each host of that wave, its order."`
	Gates    []string                 `json:"gates" doc:"The gates of the sites with something to do."`
	Halt     string                   `json:"halt" doc:"Why the rollout has halted, or empty."`
	Findings map[string]string        `json:"findings" doc:"For each host that has failed or has not finished, one line that says why."`
	JSON     string                   `json:"json_file" doc:"The path of rollout.json."`
	HTML     string                   `json:"html_file" doc:"The path of rollout.html."`
	Plan     string                   `json:"plan_file" doc:"The path of the plan that check mode wrote, or empty."`
}

func run(ctx context.Context, task *module.Task, p *parameters, out *result) (err error) {
	var answers map[string][]rollout.Answer
	if err := convert(p.Answers, &answers); err != nil {
		return fmt.Errorf("answers are not those of zarf_rollout_site (%w); "+
			"use programs from one release of the collection", err)
	}
	state := &rollout.State{}
	if p.State == "" {
		state, out.Plan, err = begin(ctx, task, p, answers)
	} else if err = json.Unmarshal([]byte(p.State), state); err == nil {
		state.EndWave(answers)
	}
	if err != nil {
		return err
	}
	if !task.CheckMode {
		out.Wave, out.Orders = state.StartWave()
	}
	files := reportpage.In(p.Dest, "rollout")
	shown := newDocument(state, task.CheckMode, time.Now())
	if err := files.Save(ctx, shown, shown.page()); err != nil {
		return cannotWrite(err)
	}
	out.JSON, out.HTML = files.JSON, files.HTML
	out.Halt = state.Halt
	out.Waves = state.WavesLeft()
	for _, order := range state.Orders {
		if order.Gate != "" && !slices.Contains(out.Gates, order.Gate) {
			out.Gates = append(out.Gates, order.Gate)
		}
	}
	out.Findings = map[string]string{}
	for _, site := range append(state.Failures(), state.With(rollout.Running)...) {
		out.Findings[site.Host] = site.Finding()
	}
	task.Msg = state.Tally()
	switch {
	case out.Wave > 0:
		task.Msg = rollout.ListWaves(state.With(rollout.Running))
	case task.CheckMode && state.Halt == "":
		task.Msg = strings.TrimSpace(task.Msg + "\n" + rollout.ListWaves(state.With(rollout.Pending)))
	}
	text, err := json.Marshal(state)
	out.State = string(text)
	return err
}

func cannotWrite(err error) error {
	return fmt.Errorf("cannot write the report: %w; set zarf_report_dir to a folder that this user can write", err)
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	return errors.Join(err, json.Unmarshal(text, to))
}
