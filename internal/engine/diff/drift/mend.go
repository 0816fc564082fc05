package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// leftByHelm is one object, with what a deploy by itself would leave on it.
type leftByHelm struct {
	target
	// applied is the live object as Helm would leave it.
	live, applied *unstructured.Unstructured
	// overlooked are the edits that put back what Helm does not.
	overlooked []edit
	// isAdopted says that the release takes the object as it finds it, and isDeploying that a deploy is certain.
	isAdopted, isDeploying bool
}

// mend adds to an object's report the repair of what Helm would leave as it is, or says why there is none.
func (c *Checker) mend(ctx context.Context, report *Report, left leftByHelm) error {
	dropped, err := c.droppedKeys(ctx, report, left.target, left.applied)
	if err != nil {
		return err
	}
	report.noteHeadless(left.target, left.applied, c.Ignore)
	added, err := c.removableAdditions(ctx, report, left)
	if err != nil {
		return err
	}
	repair := Repair{
		Ref: left.ref, object: left.manifest, manager: kube.Anonymous,
		edits: slices.Concat(left.overlooked, dropped, added),
	}
	if len(repair.edits) == 0 {
		return nil
	}
	effective, err := repair.dryRun(ctx, left.resource, left.live)
	if refusal := refusalIn(err); refusal != nil {
		change := Change{Ref: left.ref, Action: Update, Paths: pointersOf(left.live, repair.edits)}
		report.leave("%s%s: %s. %s", change, beyondRepair.Says, why(left.ref, refusal), howToReplace(left.ref))
		return nil
	}
	if len(effective) == 0 {
		return err
	}
	for _, e := range effective {
		if e.addedBy != "" {
			report.Conflicts = append(report.Conflicts, Conflict{
				Ref: left.ref, Field: e.path.String(), Owner: e.addedBy,
				Pointer: pointerTo(left.live, e.path), IsAdded: true,
			})
		}
	}
	report.addRepair(repair, effective, left.live, left.applied)
	return nil
}

// removableAdditions warns of the others.
func (c *Checker) removableAdditions(ctx context.Context, report *Report, left leftByHelm) ([]edit, error) {
	if left.isAdopted || c.Ignore.ignoreObject(left.ref) {
		return nil, nil
	}
	var removable, guarded []edit
	for _, e := range c.additions(left.target, left.applied) {
		d := difference{ref: left.ref, pointer: pointerTo(left.live, e.path), live: left.live, ignore: c.Ignore}
		if d.pointer == replicasPointer {
			var err error
			if d.autoscaler, err = c.autoscalerOf(ctx, left.ref); err != nil {
				return nil, err
			}
		}
		switch {
		case d.pointer == "", replicasUnderAutoscaler(d):
		case guardsData(d):
			guarded = append(guarded, e)
		default:
			removable = append(removable, e)
		}
	}
	if len(guarded) > 0 {
		report.leave("%s%s: %s. %s", left.ref, guardingFields.Says, listFields(left.live, guarded), guardingFields.Cure)
	}
	isForced := left.isDeploying && c.Own.ComeBack && c.ForceConflicts
	if len(removable) > 0 && c.Own.Unsure && !isForced {
		report.warn("%s%s: %s. %s", left.ref, addedFields.Says, listFields(left.live, removable), addedFields.Cure)
		return nil, nil
	}
	return removable, nil
}

// guardsData says that taking the field away could delete data.
func guardsData(d difference) bool {
	switch groupKind(d.ref) {
	case "PersistentVolumeClaim", "PersistentVolume", "CustomResourceDefinition.apiextensions.k8s.io":
		return true
	case "StatefulSet.apps":
		return d.pointer == replicasPointer &&
			valueAt(d.live.Object, "/spec/persistentVolumeClaimRetentionPolicy/whenScaled") == "Delete"
	}
	return false
}

func listFields(live *unstructured.Unstructured, edits []edit) string {
	pointers := pointersOf(live, edits)
	for i, pointer := range pointers {
		if name, isNamed := valueAt(live.Object, pointer+"/name").(string); isNamed {
			pointers[i] += " (" + name + ")"
		}
	}
	return strings.Join(abridge(pointers), ", ")
}

// overlooked puts back the fields of a custom resource that Helm patches on the client side, where it sends only what
// has changed in the package. It is nil if a controller has written any of them, which would only do so again.
func overlooked(result outcome, pointers []string) []edit {
	var edits []edit
	for _, pointer := range pointers {
		if slices.ContainsFunc(managersOf(result.before, pointer), negate(isFromHand)) {
			return nil
		}
		// A merge patch replaces a list whole.
		var path fieldpath.Path
		for _, segment := range strings.Split(pointer, "/")[1:] {
			if _, isList := valueOn(result.after, path).([]any); isList {
				break
			}
			path = append(path, fieldpath.FieldNameElement(jsonpointer.Unescape(segment)))
		}
		edits = append(edits, edit{path: path, value: valueOn(result.after, path)})
	}
	return edits
}
