package registryprune

import (
	"errors"
	"time"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

type parameters struct {
	KeepVersions int           `param:"keep_versions" default:"2" doc:"How many versions of each deployed package keep their images, the running one included. A failed deploy does not count."`
	Keep         []string      `param:"keep" doc:"Patterns of more images to keep, such as nginx, nginx:1.* or ghcr.io/acme/*. A * matches any text, slashes too. A pattern may leave out the tag, and the leading parts of a name."`
	Timeout      time.Duration `param:"timeout" default:"5m" doc:"How long each of the two restarts of zarf's registry may take, and how long its garbage collection may go without a sign of progress: seconds, or a duration such as 10m."`

	// OtherClusters is nil if the task does not say, and empty if it says that there is none.
	OtherClusters []otherCluster `param:"other_clusters" doc:"Every other cluster that uses the registry. What they run or keep for a rollback stays too, and one that cannot be read fails the task. An external registry is not pruned without this parameter: give [] if no other cluster uses it."`

	PlainHTTP             *bool  `param:"plain_http" doc:"Allow an external registry that has no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" doc:"Accept any TLS certificate from an external registry. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust for an external registry beside the system's, as a path on the host (PEM or DER) or PEM text."`

	lease.Locking
}

// Validate implements params.Validator.
func (p *parameters) Validate() (problems []error) {
	if p.KeepVersions < 1 {
		problems = append(problems,
			errors.New("keep_versions must be at least 1, as it counts the running version, whose images always stay"))
	}
	if p.Timeout <= 0 {
		problems = append(problems, errors.New("timeout must be more than zero"))
	}
	for _, pattern := range p.Keep {
		if err := plan.CheckPattern(pattern); err != nil {
			problems = append(problems, err)
		}
	}
	return problems
}

type result struct {
	module.Report
	Deleted    []string `json:"deleted" result:"verbatim" doc:"The images that were deleted, or in check mode would be, as their packages name them. One whose tag has moved on to a later build has its digest after its name."`
	BytesFreed int64    `json:"bytesFreed" doc:"The size of the layers and manifests that left the registry's storage, or in check mode would. 0 for an external registry, which collects its own garbage."`
}
