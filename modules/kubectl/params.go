// Package kubectl is the module zarf_kubectl: kubectl's own command line, with an observed `changed` and a check mode.
package kubectl

import (
	_ "embed"
	"fmt"

	"github.com/zarf-ansible/zarf-ansible/modules/kubectl/internal/child"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

//go:embed VERSION
var version string

const description = `
Runs the kubectl that zarf carries, with no kubectl or zarf installed. No shell, plugin or kuberc file is involved.

Commands that only read are ok, and run in check mode. So is any command with its own --dry-run or --local.

apply, create, delete, patch, label, annotate, scale, taint, cordon and uncordon are changed only if an object is
different afterwards. Check mode predicts that by a server dry run, and diff mode shows it, with the values of Secrets
hidden.

Any other command is always changed, with changedSignal unknown, and is skipped in check mode.

The task fails when kubectl does, as for create when the object exists, or delete without --ignore-not-found when it
does not. What kubectl prints is returned as it is, so use no_log on a task that asks it for a Secret.`

const examples = `
- name: Apply a manifest
  airgap.zarf.zarf_kubectl:
    args: [apply, --filename=-]
    stdin: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: tenant

- name: Label it
  airgap.zarf.zarf_kubectl:
    args: [label, namespace, tenant, tier=gold, --overwrite]

- name: Find namespaces by label, as data
  airgap.zarf.zarf_kubectl:
    args: [get, namespaces, -l, tier=gold, -o, json]
  register: gold

- name: Remove it
  airgap.zarf.zarf_kubectl:
    args: [delete, namespace, tenant, --ignore-not-found]`

type parameters struct {
	Args  []string `param:"args,required" doc:"kubectl's arguments, one to an item. Tokens, passwords and --from-literal values are masked in the reported command."`
	Stdin string   `param:"stdin" doc:"kubectl's standard input, such as the manifest for --filename=-. A mapping is sent as JSON."`
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	var problems []error
	for i, arg := range p.Args {
		if arg == "" {
			problems = append(problems,
				fmt.Errorf("args: item %d is empty; check the variable that it comes from", i+1))
		}
	}
	return problems
}

type result struct {
	module.Report

	Output   string `json:"output" doc:"kubectl's standard output, without its final line breaks."`
	Stderr   string `json:"stderr" doc:"kubectl's standard error."`
	ExitCode int    `json:"exitCode" doc:"kubectl's exit status, or -1 if it did not run to its end."`
	Data     any    `json:"data" doc:"With -o json, the parsed output: a list if kubectl printed several objects. Otherwise null."`
}

// Modules returns the module.
func Modules() []module.Module {
	return []module.Module{module.Define(module.Spec{
		Name: "zarf_kubectl", Version: version, Short: "Run kubectl, and report whether anything changed",
		Description: description, Examples: examples, Programs: map[string]func() int{child.Name: child.Main},
	}, run)}
}
