package drift

import (
	"fmt"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// howToReplace says how to make way for a deploy to create an object anew, and so how to keep
// whatever data would go with it.
func howToReplace(ref kube.Ref) string {
	switch groupKind(ref) {
	case "PersistentVolumeClaim":
		return "To replace the claim and keep its data, " +
			"first set persistentVolumeReclaimPolicy: Retain on its PersistentVolume. " +
			"Only then stop its pods and delete the claim, " +
			"remove the uid from the volume's claimRef so that the new claim binds to it, and run the task again."
	case "StatefulSet.apps":
		return fmt.Sprintf("To replace it and keep its pods, claims and data, "+
			"run `kubectl delete statefulset %s --namespace=%s --cascade=orphan`, "+
			"and then the task again. Claims that exist keep their size: expand each one by hand.",
			ref.Name, ref.Namespace)
	case "PersistentVolume":
		return "To replace the volume and keep its data, first set its persistentVolumeReclaimPolicy to Retain. " +
			"Only then delete it and its claim, and run the task again."
	case "CustomResourceDefinition.apiextensions.k8s.io":
		return fmt.Sprintf("Replacing a CRD deletes every object of its kind. To keep the data, first save them with "+
			"`kubectl get %s --all-namespaces --output=yaml`, and apply them again afterwards.", ref.Name)
	case "Secret", "ConfigMap":
		return "Save what you need of its data, then delete it and run the task again."
	}
	if strings.Contains(ref.Group, ".") && !strings.HasSuffix(ref.Group, ".k8s.io") {
		return "Back up any data that its operator keeps for it, then delete it and run the task again."
	}
	return "Delete it and run the task again."
}

// expansion words the cause and cure of a deploy that would shrink a claim. It is empty for any other.
func expansion(ref kube.Ref, result outcome) string {
	for _, pointer := range result.paths {
		if expandedClaim(difference{ref: ref, pointer: pointer, live: result.before, applied: result.after}) {
			has, wants := valueAt(result.before.Object, pointer), valueAt(result.after.Object, pointer)
			return fmt.Sprintf(
				"its storage was expanded to %v, the package asks for %v, and Kubernetes cannot shrink it. "+
					"Set the size to %[1]v with the package's variable or value, "+
					"or in a new build, which keeps the data.",
				has, wants)
		}
	}
	return ""
}

// howToSettle is the cure for fields that a controller may keep rewriting, where forcing them would never end.
// It is empty if all the conflicts come from edits by hand.
func howToSettle(conflicts []Conflict) string {
	rules := ignoreRules(conflicts, func(conflict Conflict) bool {
		return !isByHand(conflict.Owner) && conflict.Owner != "helm" && conflict.Owner != fieldManager
	})
	if rules == "" {
		return ""
	}
	return "If a controller keeps rewriting the field, force_conflicts alone never settles: also set " + rules + ". " +
		"The next real change then still needs force_conflicts: true, " +
		"and puts the package's value in the field until the controller rewrites it"
}

// howToKeep is empty if no field was added by hand.
func howToKeep(conflicts []Conflict) string {
	rules := ignoreRules(conflicts, func(conflict Conflict) bool { return conflict.IsAdded })
	if rules == "" {
		return ""
	}
	return "force_conflicts removes what is not in the package. To keep it, set " + rules
}

// ignoreRules words the parameter that excuses some of the conflicts.
func ignoreRules(conflicts []Conflict, isChosen func(Conflict) bool) string {
	var refs []kube.Ref
	pointers := map[kube.Ref][]string{}
	for _, conflict := range conflicts {
		if conflict.Pointer == "" || !isChosen(conflict) {
			continue
		}
		if pointers[conflict.Ref] == nil {
			refs = append(refs, conflict.Ref)
		}
		pointers[conflict.Ref] = append(pointers[conflict.Ref], fmt.Sprintf("%q", conflict.Pointer))
	}
	if len(refs) == 0 {
		return ""
	}
	var entries []string
	for _, ref := range refs {
		entries = append(entries,
			fmt.Sprintf("{kind: %s, name: %q, paths: [%s]}", ref.Kind, ref.Name, strings.Join(pointers[ref], ", ")))
	}
	return "ignore_drift: [" + strings.Join(abridge(entries), ", ") + "]"
}
