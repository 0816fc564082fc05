package drift

import "github.com/zarf-ansible/zarf-ansible/internal/base/phrase"

// The warnings that many of a package's objects can earn at once.
var (
	unhealthy = phrase.Kind{
		Says: " matches the package but is not healthy", Heading: "workloads match the package but are not healthy",
		Cure: "A deploy would not help: look at the pods and their events.",
	}
	terminating = phrase.Kind{
		Says:    " is being deleted, and a deploy cannot restore it until it is gone",
		Heading: "objects are being deleted, and a deploy cannot restore one until it is gone",
		Cure:    "Run the task again then; if it stays, see to its finalizers.",
	}
	addedFields = phrase.Kind{
		Says:    " has fields that kubectl or another client added, perhaps in one of the package's actions or hooks",
		Heading: "objects have fields that kubectl or another client added, perhaps in the package's actions or hooks",
		Cure:    "The next deploy keeps them, or removes them under force_conflicts: true.",
	}
	guardingFields = phrase.Kind{
		Says:    " has fields that kubectl or another client added, and removing them could lose data",
		Heading: "objects have fields that kubectl or another client added, and removing them could lose data",
		Cure:    "Remove them by hand, or list them in ignore_drift.",
	}
	outdatedCRD = phrase.Kind{
		Says:    ", and Helm applies a chart's crds folder on the first install only",
		Heading: "CRDs are not the package's, and Helm applies a chart's crds folder on the first install only",
		Cure:    "Set upgrade_crds: true to apply the package's CRD.",
	}
	othersCRD = phrase.Kind{
		Says: ". The chart has it in its crds folder", Heading: "CRDs of a chart's crds folder are not the package's",
		Cure: "Upgrade that release, or list the CRD in ignore_drift.",
	}
	unknownKind = phrase.Kind{
		Says:    ". Unless an earlier task, action or operator installs its CRD, the deploy will fail.",
		Heading: "objects will fail the deploy unless an earlier task, action or operator installs their CRDs",
	}
	beyondRepair = phrase.Kind{
		Says: ", and a deploy cannot repair that", Heading: "objects have drifted, and a deploy cannot repair that",
	}
	noDryRun = phrase.Kind{
		Says:    " was compared without the server's help, as it refused a dry run",
		Heading: "objects were compared without the server's help, as it refused a dry run",
	}
	notValidated = phrase.Kind{
		Says:    " could not be validated, and the deploy will fail if this lasts",
		Heading: "objects could not be validated, and the deploy will fail if this lasts",
	}
	staleKeys = phrase.Kind{
		Says:    " has keys that are not in the package, and that may still be needed",
		Heading: "Secrets have keys that are not in the package, and that may still be needed",
	}
	headless = phrase.Kind{
		Says:    " is headless, and the package's is not. A deploy cannot give it a cluster IP",
		Heading: "Services are headless, unlike the package's, and a deploy cannot give them a cluster IP",
	}
	takenBack = phrase.Kind{
		Says:    "The deploy takes back what another wrote: ",
		Heading: "objects have fields that another wrote, which the deploy takes back",
	}
	doubtful = phrase.Kind{Says: ", the cluster would refuse", Heading: "objects would be refused"}
)

func lackingPart(part string) phrase.Kind {
	const cause = ", and the task may not change it or would replace what another has set"
	return phrase.Kind{
		Says:    " does not have the " + part + " that the package gives it" + cause,
		Heading: "namespaces do not have the " + part + " that the package gives each" + cause,
	}
}

// GroupWarnings makes one warning of all that are of one kind, whichever releases they are about.
func GroupWarnings(warnings []string) []string {
	return phrase.Group(warnings, unhealthy, terminating, addedFields, guardingFields,
		outdatedCRD, othersCRD, unknownKind, beyondRepair, noDryRun, notValidated,
		staleKeys, headless, takenBack, doubtful, lackingPart("labels"), lackingPart("annotations"))
}
