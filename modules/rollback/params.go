package rollback

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/rollingback"
)

type parameters struct {
	rollingback.Params

	Package    string `param:"package,required" doc:"The name of a deployed package."`
	Namespace  string `param:"namespace" doc:"Roll back the deployment that was made with this namespace override, and no other."`
	ToVersion  string `param:"to_version" doc:"Return to the last deploy of this version that succeeded. Put it in quotes, or YAML reads 1.10 as 1.1."`
	ToIdentity string `param:"to_identity" doc:"Return to the last deploy of this build that succeeded: its identity from the history, or at least the first 8 digits."`
	ToNumber   *int   `param:"to_number" doc:"Return to the deploy with this number in the history, as when only a variable has changed since."`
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
