package rollback

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
)

type parameters struct {
	lease.Locking
	ownership.Keeping

	Package    string `param:"package,required" doc:"The name of a deployed package."`
	Namespace  string `param:"namespace" doc:"Roll back the deployment that was made with this namespace override, and no other."`
	ToVersion  string `param:"to_version" doc:"Return to the last deploy of this version that succeeded. Put it in quotes, or YAML reads 1.10 as 1.1."`
	ToIdentity string `param:"to_identity" doc:"Return to the last deploy of this build that succeeded: its identity from the history, or at least the first 8 digits."`
	ToNumber   *int   `param:"to_number" doc:"Return to the deploy with this number in the history, as when only a variable has changed since."`

	Timeout        time.Duration `param:"timeout" doc:"How long the rollback of each Helm release may take, and then each wait for its objects and for health checks: seconds, or a duration such as 30m. Unset, 15m."`
	ForceConflicts bool          `param:"force_conflicts" default:"false" doc:"Take back fields that someone else now owns, as after kubectl edit. Without it, such a field fails the task before anything is written."`
	TakeOwnership  bool          `param:"take_ownership" default:"false" doc:"Take back objects of that deploy that now belong to another package, or to none."`
	RecoverPending bool          `param:"recover_pending" default:"false" doc:"Mark a Helm release that another Helm or zarf left pending or uninstalling as failed, so that it can be rolled back. Be sure that nothing is working on it. What a killed run of this collection left needs no option."`
	IgnoreDrift    drift.Rules   `param:"ignore_drift" doc:"Objects, or fields of them, whose drift does not call for a rollback of a release that is at that deploy already."`

	PlainHTTP             *bool  `param:"plain_http" doc:"Allow a registry that has no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" doc:"Accept any TLS certificate from the registry. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust for the registry, beside the system's, as a path on the host (PEM or DER) or PEM text."`
}

var identityPattern = regexp.MustCompile(`^[0-9a-f]{8,64}$`)

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	problems := p.IgnoreDrift.Validate()
	p.Package = strings.TrimSpace(p.Package)
	p.ToVersion = strings.TrimSpace(p.ToVersion)
	p.ToIdentity = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(p.ToIdentity)), "sha256:")
	if p.Package != "" && !state.DeployedPackageNameRegex(p.Package) {
		problems = append(problems, fmt.Errorf("package: %q is not a package's name; "+
			"a rollback needs no file, so give the name that zarf_package_info lists", p.Package))
	}
	if p.Namespace != "" && len(validation.IsDNS1123Label(p.Namespace)) > 0 {
		problems = append(problems,
			fmt.Errorf("namespace: %q is not a namespace's name; use lower-case letters, digits and dashes",
				p.Namespace))
	}
	targets := 0
	for _, isSet := range []bool{p.ToVersion != "", p.ToIdentity != "", p.ToNumber != nil} {
		if isSet {
			targets++
		}
	}
	if targets != 1 {
		problems = append(problems, errors.New("set exactly one of to_version, "+
			"to_identity and to_number; zarf_package_info shows them in each package's history"))
	}
	if p.ToIdentity != "" && !identityPattern.MatchString(p.ToIdentity) {
		problems = append(problems,
			fmt.Errorf("to_identity: %q is not an identity, which has 8 to 64 hexadecimal digits", p.ToIdentity))
	}
	return problems
}
