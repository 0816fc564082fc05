package deploy

import (
	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/stacked"
)

type parameters struct {
	converge.Params

	Package   string `param:"package,required,path,ref" doc:"The package: a tarball or the first of its split parts on the host, an oci:// reference, or an https:// address with shasum."`
	Namespace string `param:"namespace" flag:"namespace" doc:"Deploy into this namespace in place of the package's own. Each namespace is a deployment of its own."`
	Connected *bool  `param:"connected" flag:"connected" doc:"Push no images or repositories, and have the agent leave the package's objects alone, for a cluster that can reach the originals. It needs no init."`

	PlanDigest stacked.PlanDigest `param:"plan_digest,nonempty" doc:"The zarf.planDigest of an earlier run, usually one with --check. The task then applies exactly that plan, or fails before any write. With nothing left to do it is ok."`
}
