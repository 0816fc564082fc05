package stack

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

const present, absent = "present", "absent"

const longestLabel = 200

type parameters struct {
	Name string `param:"name" doc:"The stack's name, under which the cluster remembers the packages that it has deployed. No other stack on that cluster may have it."`

	Label string `param:"label" doc:"What to call this release in the stack's history, for zarf_stack_rollback and the audit. Unset, a bundle's version. It needs name. Put it in quotes, or YAML reads 1.10 as 1.1."`

	Packages  []any    `param:"packages" doc:"The items, in order: each a path, or a mapping with path and any parameter of zarf_package_deploy, zarf_init or zarf_package_remove. An item may also have name, version, state, needs, imports, package_type, check_prerequisites, prerequisites_wait and log_dest."`
	Folder    string   `param:"folder,path" doc:"A folder of packages, or the path of a zarf_store. They are ordered by their prerequisites as zarf_stack_plan orders them."`
	Patterns  []string `param:"patterns" default:"*.tar.zst,*.tar,*.tar.zst.part000,*.tar.part000" doc:"The names of the files to consider in folder. Subfolders and hidden files are not searched."`
	Preferred []string `param:"preferred" doc:"Package names, the most preferred first, that decide among the alternatives in folder of which none is deployed."`
	Bundle    string   `param:"bundle,path,ref" doc:"A UDS bundle: a tarball on the host, a store's source, or an oci:// reference."`
	UDSConfig string   `param:"uds_config,path" doc:"The bundle's uds-config.yaml."`
	Shasum    string   `param:"shasum" doc:"The SHA-256 of the bundle's tarball, or of its manifest for an oci:// reference. Any other package takes its own, in its item."`

	Overrides map[string]map[string]any `param:"overrides" doc:"More keys for items, by name. They win over the item's own, and set_variables, set_values, chart_overrides and imports are merged."`
	State     string                    `param:"state" choices:"present,absent" default:"present" doc:"absent removes every package whole, in reverse order."`
	Only      []string                  `param:"only" doc:"The names of the packages to work on. The others are skipped, so an empty list skips all."`
	Skip      []string                  `param:"skip" doc:"The names of the packages to leave as they are."`
	Positions []int                     `param:"positions" doc:"The items to work on by their places in packages, from 1. The deploy_packages role sets it for items with delegate_to."`
	Parallel  int                       `param:"parallel" default:"1" doc:"How many packages may deploy at once. A listed item waits for the one before it, unless it has needs, which may be empty."`

	Prune bool `param:"prune" default:"false" doc:"Once every item has succeeded, remove the packages that the stack of this name deployed and no longer lists, last first. Their volume claims and CRDs stay, unless keep_data is false. So does an init package, another stack's package, one that is still required, and one that only or skip leaves out. It is also the default for each item's own prune, which removes what its new build has dropped."`

	RollbackOnFailure bool `param:"rollback_on_failure" default:"false" doc:"If any item fails, undo the whole run, last first: upgrades go back, added packages go and their data stays, and removed ones return. Pruning waits until every item has succeeded. The task still fails. An init, what actions did, and files on the host are not undone, nor is an item that sets this to false."`

	KeepData bool `param:"keep_data" default:"true" doc:"Keep every volume claim, volume and CRD that an upgrade, a removal or a prune would otherwise delete, and refuse a loss that cannot be avoided. It is the default for every item, and it applies to a pruned package too."`

	PlanDigest stackitem.PlanDigest `param:"plan_digest,nonempty" doc:"The zarf.planDigest of an earlier run, usually one with --check. The task then applies exactly that plan, or fails before any write. With nothing left to do it is ok."`
	PlanFile   string               `param:"plan_file,path" doc:"A file on the host in which to write the plan and its diff for a reviewer, with secrets masked. It is written in check mode too, and is no change."`

	CheckPrerequisites   bool             `param:"check_prerequisites" default:"true" doc:"Judge each package's PackagePrerequisites document before it deploys."`
	EnforcePrerequisites bool             `param:"enforce_prerequisites" default:"true" doc:"When false, an unmet requirement is a warning."`
	CheckPackages        bool             `param:"check_packages" default:"true" doc:"When false, requires.packages is reported as skipped."`
	PrerequisitesWait    time.Duration    `param:"prerequisites_wait" doc:"How long controllers, CRDs and storage classes may take to become ready, in seconds or as a duration such as 5m. Unset, they are looked at once."`
	EngineNamespaces     judge.Namespaces `param:"engine_namespaces" doc:"Where the GitOps engines are installed, which is also the default namespace of controllers."`
	CheckHealth          bool             `param:"check_health" default:"false" doc:"Also report which objects of each package are not ready. That alone is no change."`

	ResultDir    string `param:"result_dir,path" doc:"A folder on the host for the result of each item that has no log_dest, as <position>-<file name>.json. Nothing is written in check mode."`
	ResultPrefix string `param:"result_prefix" doc:"Text with which the names of those files start."`

	Inspecting
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	var problems []error
	refuseIf := func(wrong bool, message string) {
		if wrong {
			problems = append(problems, errors.New(message))
		}
	}
	sources := 0
	for _, isSet := range []bool{p.Packages != nil, p.Folder != "", p.Bundle != ""} {
		if isSet {
			sources++
		}
	}
	refuseIf(sources != 1, "set exactly one of packages, folder and bundle")
	refuseIf(p.Bundle == "" && p.UDSConfig != "",
		"uds_config is for a bundle; give other packages their variables in set_variables")
	refuseIf(p.Bundle == "" && p.Shasum != "",
		"shasum fits one file only; give it in that package's item, or in overrides")
	p.Label = strings.TrimSpace(p.Label)
	refuseIf(p.Label != "" && strings.TrimSpace(p.Name) == "",
		"label needs name, under which the cluster keeps the stack's history (zarf_stack_name in the role)")
	refuseIf(utf8.RuneCountInString(p.Label) > longestLabel || strings.ContainsFunc(p.Label, unicode.IsControl),
		fmt.Sprintf("label must be one line of at most %d characters", longestLabel))
	refuseIf(p.Parallel < 1, "parallel must be 1 or more")
	refuseIf(p.Prune && strings.TrimSpace(p.Name) == "",
		"prune needs name, by which the cluster remembers what this stack has deployed; "+
			"give the stack a name that no other has there (zarf_stack_name in the role)")
	refuseIf(p.Prune && p.Packages != nil && len(p.Packages) == 0,
		"packages is empty, and prune would remove the whole stack; "+
			"to do that, list its packages and set state: absent")
	refuseIf(p.Prune && p.Positions != nil, "prune must see every package, and these items have several delegates; "+
		"drop delegate_to from the items, or make a stack with its own name for each delegate")
	for _, position := range p.Positions {
		refuseIf(position < 1 || position > len(p.Packages),
			fmt.Sprintf("positions: packages has no item %d", position))
	}
	for _, pattern := range p.Patterns {
		_, err := filepath.Match(pattern, "")
		refuseIf(err != nil, fmt.Sprintf("patterns: %q is not a file name pattern, such as *.tar.zst", pattern))
	}
	return problems
}

// itemKeys are those that an item has beside the parameters of its module.
type itemKeys struct {
	Path               string            `param:"path"`
	Package            string            `param:"package"`
	InitPackage        string            `param:"init_package"`
	PackageType        string            `param:"package_type" choices:"package,deploy,init"`
	State              string            `param:"state" choices:"present,absent"`
	Name               string            `param:"name"`
	Version            string            `param:"version"`
	Needs              []string          `param:"needs"`
	Imports            map[string]string `param:"imports"`
	CheckPrerequisites *bool             `param:"check_prerequisites"`
	PrerequisitesWait  *time.Duration    `param:"prerequisites_wait"`
	LogDest            string            `param:"log_dest"`
	DelegateTo         string            `param:"delegate_to"`
}
