package remove

import (
	"runtime"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/removing"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// seed shares its Helm release with the permanent registry, which takes it over.
const seed = "zarf-seed-registry"

// inventory is all that is known of a package's components.
type inventory struct {
	name string
	// components are in the order of deployment. They include some that are not deployed.
	components []component
	// hasRecord is also set for a record that lists no component.
	hasRecord, fromSource, hasCluster bool
	// requirements are the versions of zarf that the package and its record ask for.
	requirements []v1alpha1.VersionRequirement
	// unsupported says why the linked zarf would misread the package that the task gives.
	unsupported error
	// clusterNotAsked says why only this host was asked, where a cluster may know more.
	clusterNotAsked error
	// objects is nil until a plan has said which releases go.
	objects *ownership.Observed
	// taken are the objects that earlier items of a stack will have taken over.
	taken map[kube.Ref]bool
	// holds are what a killed run has not lifted.
	holds []receipt.Hold
}

type component struct {
	v1alpha1.ZarfComponent
	// defined is false if only its name is known, and so not its removal actions.
	defined bool
	// recorded says that zarf's record lists it, and onHost that only this host's receipt may.
	recorded, onHost bool
	releases         []release
	// hostKeys are those under which its receipt for this host may be. otherHostKeys are its receipts for other hosts.
	hostKeys, otherHostKeys []string
	// actionFault is why zarf could not fill in its removal actions' templates.
	actionFault error
	// wrongCluster says that its removal would end another cluster than the task's.
	wrongCluster error
	// loss is the data that its removal actions are known to delete.
	loss error
	// reason is set once it is to go.
	reason module.Reason
}

func (c component) present() bool { return c.recorded || c.onHost || len(c.releases) > 0 }

func (c component) runsCommands() bool { return removing.RunsCommands(c.ZarfComponent) }

func (c component) runsHere() bool { return c.Only.LocalOS == "" || c.Only.LocalOS == runtime.GOOS }

// remainsOn lists its receipts for the hosts on which its removal actions have yet to run.
func (c component) remainsOn() []string {
	if c.RequiresCluster() || !c.runsCommands() {
		return nil
	}
	return c.otherHostKeys
}

type release struct {
	kube.ReleaseName
	// latest is nil if Helm no longer has it.
	latest *kube.Release
	// current says that the component still defines it, rather than only an earlier build.
	current bool
}
