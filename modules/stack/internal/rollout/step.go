package rollout

import (
	"cmp"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/modules/stack/internal/planfile"
)

// The steps that a site takes, in order.
const (
	StepPreview = "preview"
	StepDeploy  = "deploy"
	StepSoak    = "soak"
	StepGate    = "gate"
)

// BackAgain ends the message of a step that has rolled its site back.
const BackAgain = "\nThe site is back at what it had before."

// Findings are what zarf_rollout_site says of its site after a step.
type Findings struct {
	Cluster     string             `json:"cluster" doc:"The cluster's name and address in the kubeconfig."`
	PlanDigest  string             `json:"planDigest" result:"verbatim" doc:"After a preview, the digest of the stack's plan."`
	Plan        []planfile.Package `json:"plan" result:"verbatim" doc:"After a preview, each package's part in that plan."`
	PlanDetails string             `json:"planDetails" result:"verbatim" doc:"After a preview with diff, the plan's reasons and masked diffs."`
	Versions    []Versions         `json:"versions" doc:"Each package's versions."`
	Unhealthy   []string           `json:"unhealthy" doc:"After a preview, each object of the stack that is missing or not ready."`
	Unproven    bool               `json:"unproven" doc:"Whether a rollout has begun on the site, which has not passed its soak and gate."`
	BegunWith   string             `json:"begunWith" result:"verbatim" doc:"For such a site, the digest of the plan that it began with."`
	LacksLabel  bool               `json:"lacksLabel" doc:"After a preview, whether the stack's history has yet to note the release's label."`
	Passed      bool               `json:"passed" doc:"Whether the site has passed its last step."`
	RolledBack  bool               `json:"rolledBack" doc:"Whether the site has failed, and gone back whole."`
	Unreachable bool               `json:"unreachable" doc:"Whether the site has failed, and its cluster does not answer."`
	Baseline    string             `json:"baseline" result:"verbatim" doc:"After a deploy, the state of the pods with which the soak compares."`
}

// Versions are those of one package at one site. An empty one means that it is not deployed, or is to go.
type Versions struct {
	Name     string `json:"name" doc:"The package's name."`
	Before   string `json:"before" doc:"The version that it had before the rollout."`
	Wanted   string `json:"version" doc:"The version that the stack asks for."`
	Deployed string `json:"deployedVersion" doc:"The version that it has now."`
}

// Answer is what the playbook registered for one step of one site. A step that was skipped has no Step.
type Answer struct {
	Step     string   `json:"step"`
	Failed   bool     `json:"failed"`
	Msg      string   `json:"msg"`
	Findings Findings `json:"zarf"`
	// Variables are the site's settings. Only a preview has them, even if its host did not answer.
	Variables map[string]any `json:"variables"`
}

func (a Answer) why() string {
	return cmp.Or(strings.TrimSuffix(a.Msg, BackAgain), "The task failed, and gave no reason.")
}

// Order tells a site of the current wave what to do.
type Order struct {
	// Plan is the site's preview. The deploy refuses any other build, which earlier waves have not proven.
	Plan []planfile.Package `json:"plan" doc:"The packages that the site previewed."`
	// Digest is that of what is left to do of the Reviewed plan. Both are empty unless a plan binds the run.
	Reviewed   string `json:"reviewed" doc:"The site's digest in the reviewed plan, or empty."`
	Digest     string `json:"digest" doc:"The digest to which its deploy is bound, or empty."`
	OnlyLabels bool   `json:"onlyLabels" doc:"Whether it is done, but for the release's label in its history."`
	Soaks      bool   `json:"soaks" doc:"Whether it has a soak."`
	Gate       string `json:"gate" doc:"The absolute path of its gate, or empty."`
}
