package remove

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfcli"
)

type parameters struct {
	source.Options
	zarfcli.Config
	inputs.Values
	lease.Locking
	ownership.Keeping

	Package          string             `param:"package,required,path,ref" doc:"The name of a deployed package, or the package itself: a tarball or the first of its split parts on the host, a store's source, an oci:// reference, or an https:// address with shasum. The package's own removal actions then run in place of the recorded ones."`
	Components       zarfcli.Components `param:"components" flag:"components" doc:"The components to remove, as a list or with commas. Globs are allowed, and a leading - excludes. Unset, the whole package. An empty list removes nothing."`
	Namespace        string             `param:"namespace" flag:"namespace" doc:"Remove the deployment that was made with this namespace override, and no other."`
	SkipVersionCheck *bool              `param:"skip_version_check" flag:"skip-version-check" doc:"Remove a package that asks for a newer zarf than the module's."`
	Timeout          time.Duration      `param:"timeout" doc:"How long the removal of each component may take, actions included: seconds, or a duration such as 5m. Past it, the task fails and names the objects that are still being deleted. With or without it, Helm waits at most 15m for each release."`
	Force            bool               `param:"force" default:"false" doc:"With the package itself, also run the removal actions of host-side components of which there is no trace. With its name, forget host-side components that no cluster records, and run none of their actions."`
}

// Validate implements params.Validator.
func (p *parameters) Validate() []error {
	if p.Namespace != "" && len(validation.IsDNS1123Label(p.Namespace)) > 0 {
		return []error{
			fmt.Errorf("namespace: %q is not a namespace's name; use lower-case letters, digits and dashes",
				p.Namespace),
		}
	}
	return nil
}
