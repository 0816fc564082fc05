package desired

import (
	"fmt"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

// Params are the parameters that init and deploy share.
type Params struct {
	source.Options
	zarfcli.Config
	inputs.Values
	lease.Locking
	ownership.Keeping

	Components                 zarfcli.Components    `param:"components" flag:"components" doc:"The optional components to deploy, as a list or with commas. Globs are allowed, and a leading - excludes. Required and default components are deployed too."`
	SetVariables               inputs.Variables      `param:"set_variables" doc:"The package's variables. Each value reaches zarf byte for byte; booleans are written true and false."`
	SensitiveVariables         []string              `param:"sensitive_variables" doc:"The names of the variables that are secret though neither the package nor the name says so. One that matches nothing gets a warning, or fails the task if it looks misspelt."`
	ChartOverrides             inputs.ChartOverrides `param:"chart_overrides" doc:"Helm values by component name and then by chart name, which win over all that the package gives the chart. A null removes a key. zarf's command line has no such option."`
	SkipValuesSchemaValidation *bool                 `param:"skip_values_schema_validation" flag:"skip-values-schema-validation" doc:"Do not check the values against the package's schema."`
	TakeOwnership              *bool                 `param:"take_ownership" flag:"take-ownership" doc:"Adopt objects that exist already and belong to no release of this package."`
	ForceConflicts             *bool                 `param:"force_conflicts" flag:"force-conflicts" doc:"Take back fields that someone else now owns, as after kubectl edit or kubectl scale. Without it, such a field fails the task before anything is written."`
	Timeout                    time.Duration         `param:"timeout" flag:"timeout" doc:"How long each Helm operation, health check and other wait may take, and each action that has no maxTotalSeconds: seconds, or a duration such as 30m. Unset, 15m, and no limit for actions. A transfer goes on for as long as it moves."`
	Retries                    *int                  `param:"retries" flag:"retries" doc:"How many times a push of images or repositories is tried. Unset, 3."`

	Outputs            []string `param:"outputs" doc:"The variables to return in zarf.outputs, those that actions set included. What an action sets is stored for later runs, and asking for it the first time is a reason to deploy."`
	IncludeCredentials bool     `param:"include_credentials" default:"false" doc:"Return sensitive outputs unmasked. Set no_log on such a task."`

	Force          bool        `param:"force" default:"false" doc:"Deploy even when everything is converged, which also runs the package's actions again."`
	IgnoreDrift    drift.Rules `param:"ignore_drift" doc:"Objects, or fields of them, whose drift does not call for a deploy. A deploy for another reason still applies every field, so this resolves no conflict."`
	VerifyLayers   bool        `param:"verify_layers" default:"false" doc:"Ask the registry itself for each layer, in each repository that has it. Otherwise the task reads the volume of zarf's own registry where it may, and asks any other registry once for each distinct layer. Either way, it pushes again what the registry has lost."`
	UpgradeCRDs    bool        `param:"upgrade_crds" default:"false" doc:"Apply the CRDs in a chart's crds folder whenever the cluster's differ. Helm applies them on the first install only, so without this a stale CRD is a warning. A version in which objects are stored is never dropped."`
	RecoverPending bool        `param:"recover_pending" default:"false" doc:"Mark a Helm release that another Helm or zarf left pending or uninstalling as failed, so that it can be upgraded. Nothing is uninstalled. Be sure that nothing is working on it. What a killed run of this collection left needs no option."`
}

// Sensitive names the inputs that the task calls secret.
func (p *Params) Sensitive() inputs.Sensitive {
	return inputs.Sensitive{Variables: p.SensitiveVariables, Values: p.SensitiveValues}
}

// Validate implements params.Validator.
func (p *Params) Validate() []error {
	problems := p.IgnoreDrift.Validate()
	if p.Retries != nil && *p.Retries < 0 {
		problems = append(problems, fmt.Errorf("retries: %d is negative", *p.Retries))
	}
	return problems
}
