package rollingback

import (
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// Params are the parameters that the rollback of a package and that of a stack share.
type Params struct {
	lease.Locking
	ownership.Keeping

	Timeout        time.Duration `param:"timeout" doc:"How long the rollback of each Helm release may take, and then each wait for its objects and for health checks: seconds, or a duration such as 30m. Unset, 15m."`
	ForceConflicts bool          `param:"force_conflicts" default:"false" doc:"Take back fields that someone else now owns, as after kubectl edit. Without it, such a field fails the task before anything is written."`
	TakeOwnership  bool          `param:"take_ownership" default:"false" doc:"Take back objects of that deploy that now belong to another package, or to none."`
	RecoverPending bool          `param:"recover_pending" default:"false" doc:"Mark a Helm release that another Helm or zarf left pending or uninstalling as failed, so that it can be rolled back. Be sure that nothing is working on it. What a killed run of this collection left needs no option."`
	IgnoreDrift    drift.Rules   `param:"ignore_drift" doc:"Objects, or fields of them, whose drift does not call for a rollback of a release that is at that deploy already."`

	PlainHTTP             *bool  `param:"plain_http" doc:"Allow a registry that has no TLS."`
	InsecureSkipTLSVerify *bool  `param:"insecure_skip_tls_verify" doc:"Accept any TLS certificate from the registry. Prefer ca_file."`
	CAFile                string `param:"ca_file,path" doc:"Certificate authorities to trust for the registry, beside the system's, as a path on the host (PEM or DER) or PEM text."`
}

// registry is nil on a cluster that has none.
func (p *Params) registry(task *module.Task, client *kube.Client, zarfState *state.State) *artifact.Checker {
	if zarfState == nil || !zarfState.RegistryInfo.IsConfigured() {
		return nil
	}
	options := source.Options{PlainHTTP: p.PlainHTTP, InsecureSkipTLSVerify: p.InsecureSkipTLSVerify, CAFile: p.CAFile}
	return artifact.NewChecker(task, artifact.Target{
		Cluster: client.Zarf, Registry: zarfState.RegistryInfo, Options: options, ReadsVolume: true,
	})
}
