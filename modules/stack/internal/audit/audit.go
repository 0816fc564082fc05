// Package audit is the module zarf_audit_report, which turns a fleet's check-mode results of zarf_stack into two files.
package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/inventory"
	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/reportpage"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Module is zarf_audit_report, at the version of the binary that holds it.
func Module(version string) module.Module {
	return module.Define(module.Spec{
		Name:     "zarf_audit_report",
		Version:  version,
		ReadOnly: true,
		Short:    "Write a fleet's audit as JSON and as one web page",
		Description: `Takes what each host registered from zarf_stack in check mode, with diff, check_health and
check_cluster, and leaves audit.json and audit.html in a folder. It reaches no cluster. The playbook airgap.zarf.audit
does all of this for an inventory.

The task succeeds whatever the clusters' state, and passed says whether all is well. A cluster that could not be
checked never passes. In check mode it writes nothing, so give the task check_mode: false to get a report from a run
with --check.`,
		Examples: `
- name: Report on what the hosts have registered as checked
  airgap.zarf.zarf_audit_report:
    dest: /var/lib/zarf-audit
    hosts: "{{ ansible_play_hosts_all }}"
    results: "{{ ansible_play_hosts_all | map('extract', hostvars) | map(attribute='checked', default={}) | list }}"
  delegate_to: localhost
  run_once: true
  check_mode: false
  register: audit
  failed_when: audit is failed or not audit.passed
`,
	}, run)
}

type parameters struct {
	Dest          string   `param:"dest,required,path" doc:"The folder for audit.json and audit.html, which only their owner can read. It is made if it is missing."`
	Hosts         []string `param:"hosts,required" doc:"The clusters' names."`
	Results       []any    `param:"results,required" doc:"For each of hosts, in the same order, the registered result of its zarf_stack task."`
	RequireHealth bool     `param:"require_health" default:"true" doc:"Whether a cluster that matches its stack but has an unhealthy package, or a critical finding, fails the audit."`

	Fleet []string            `param:"fleet" doc:"The names of all the clusters, where hosts are only some of them. The others keep their entries in the report that is in dest."`
	Find  inventory.Questions `param:"find" doc:"What the tasks were given as find. A cluster that was asked anything else is unknown."`
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	switch {
	case len(p.Hosts) != len(p.Results):
		return []error{
			fmt.Errorf("hosts has %d entries and results has %d; give one result for each host",
				len(p.Hosts), len(p.Results)),
		}
	case len(p.Hosts) == 0:
		return []error{errors.New("hosts is empty, and an audit of no cluster proves nothing; name at least one")}
	}
	return nil
}

type result struct {
	Passed   bool              `json:"passed" doc:"Whether every one of hosts was checked, and matches its stack."`
	Summary  map[status]int    `json:"summary" doc:"How many of them are ok, unhealthy, differs, failed and unchecked."`
	Findings map[string]string `json:"findings" doc:"For each that did not pass, one line that says why."`
	Find     *search           `json:"find" doc:"The whole fleet's answer to find. Null if nothing was asked."`
	JSON     string            `json:"json_file" doc:"The path of audit.json."`
	HTML     string            `json:"html_file" doc:"The path of audit.html."`
}

func run(ctx context.Context, task *module.Task, p *parameters, out *result) error {
	now, clusters := time.Now(), make([]cluster, len(p.Hosts))
	for i, host := range p.Hosts {
		clusters[i] = judge(host, p.Results[i])
	}
	own := newReport(now, clusters, p.RequireHealth)
	out.Summary, out.Findings = own.Summary, map[string]string{}
	for _, c := range own.Clusters {
		if !c.Passed {
			out.Findings[c.Host] = c.finding()
		}
	}
	files := reportpage.In(p.Dest, "audit")
	out.JSON, out.HTML = files.JSON, files.HTML

	var whole report
	var earlierErr error
	build := func() (any, reportpage.Page, error) {
		whole, earlierErr = own.within(p.Fleet, files.JSON)
		whole.answer(p.Find.Texts())
		return whole, pageOf(whole), earlierErr
	}
	var err error
	if task.CheckMode {
		_, _, err = build()
	} else {
		err = files.Update(ctx, build)
	}
	if earlierErr != nil {
		return earlierErr
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w; "+
			"choose a folder that this user can write, as dest or zarf_report_dir", err)
	}
	out.Passed, out.Find = own.Passed, whole.Find
	task.Changed = true
	task.Msg = own.Tally()
	if kept := len(whole.Clusters) - len(own.Clusters); kept > 0 {
		task.Msg += fmt.Sprintf(". The report keeps %d more from earlier audits", kept)
	}
	if whole.Find != nil {
		task.Msg += ". Search: " + whole.Find.Tally()
	}
	return nil
}
