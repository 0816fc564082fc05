package deploy

import (
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/stackitem"
)

type parameters struct {
	converge.Params

	Package   string `param:"package,required,path,ref" doc:"The package: a tarball or the first of its split parts on the host, a store's source, an oci:// reference, or an https:// address with shasum."`
	Namespace string `param:"namespace" flag:"namespace" doc:"Deploy into this namespace in place of the package's own. Each namespace is a deployment of its own."`
	Connected *bool  `param:"connected" flag:"connected" doc:"Push no images or repositories, and have the agent leave the package's objects alone, for a cluster that can reach the originals. It needs no init."`

	Prune             bool `param:"prune" default:"false" doc:"Once the deploy has succeeded, uninstall the Helm releases and components that this build no longer has, and the components that the task excludes by name, with their removal actions. Volume claims and CRDs stay, and so does a component that is merely not selected."`
	RollbackOnFailure bool `param:"rollback_on_failure" default:"false" doc:"If any component fails, return every Helm release to its earlier revision and uninstall the new ones, so that the deploy is all or nothing. The task still fails. What actions did, and files on the host, are not undone."`

	PlanDigest stackitem.PlanDigest `param:"plan_digest,nonempty" doc:"The zarf.planDigest of an earlier run, usually one with --check. The task then applies exactly that plan, or fails before any write. With nothing left to do it is ok."`
}
