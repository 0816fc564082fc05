package drift

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"
)

// outcome is what applying one object would do.
type outcome struct {
	before, after *unstructured.Unstructured
	paths         []string
	conflicts     []Conflict
	// refusal is the server's answer if it would not try. The outcome is then an estimate.
	refusal *apierrors.StatusError
	// agentSilent says that zarf's agent once rewrote the object, but took no part in the dry run.
	agentSilent bool
}

var dryRunAll = []string{metav1.DryRunAll}

// patcher sends one kind of dry run.
type patcher func(
	ctx context.Context, live, desired *unstructured.Unstructured,
) (*unstructured.Unstructured, []Conflict, error)

func (t target) dryRun(ctx context.Context, live, desired *unstructured.Unstructured, patch patcher) (outcome, error) {
	const attempts = 4
	for attempt := 1; ; attempt++ {
		after, conflicts, err := patch(ctx, live, desired)
		if refusal := refusalIn(err); refusal != nil {
			after, paths := estimate(live, desired)
			//nolint:nilerr // The outcome carries it.
			return outcome{
				before: live, after: after, paths: paths, conflicts: conflicts, refusal: refusal,
			}, nil
		}
		if err != nil {
			return outcome{}, fmt.Errorf("dry run of %s: %w", t.ref, err)
		}
		// Someone wrote between the read and the dry run, so the two do not describe the same object.
		if after.GetResourceVersion() != live.GetResourceVersion() && attempt < attempts {
			newer, err := t.live(ctx)
			if err != nil {
				return outcome{}, err
			}
			if newer != nil {
				live = newer
				continue
			}
		}
		return outcome{before: live, after: after, paths: changedFields(live, after), conflicts: conflicts}, nil
	}
}

// serverSide applies as zarf does, and again by force if that meets a conflict.
func (t target) serverSide(
	ctx context.Context, live, desired *unstructured.Unstructured,
) (*unstructured.Unstructured, []Conflict, error) {
	after, err := t.apply(ctx, desired, false)
	conflicts := t.conflictsIn(err, live)
	if len(conflicts) > 0 {
		after, err = t.apply(ctx, desired, true)
	}
	return after, slices.DeleteFunc(conflicts, Conflict.isWithPlatform), err
}

// apply is a dry run of Helm's server-side apply.
func (t target) apply(
	ctx context.Context, desired *unstructured.Unstructured, force bool,
) (*unstructured.Unstructured, error) {
	body, err := desired.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return t.resource.Patch(ctx, t.ref.Name, types.ApplyPatchType, body,
		metav1.PatchOptions{
			DryRun: dryRunAll, FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict, Force: &force,
		})
}

var quotedOwner = regexp.MustCompile(`"([^"]*)"`)

func (t target) conflictsIn(err error, live *unstructured.Unstructured) []Conflict {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || status.ErrStatus.Details == nil {
		return nil
	}
	pointers := map[string]string{}
	for path := range managedBy(func(entry metav1.ManagedFieldsEntry) bool { return !isZarf(entry) }, live).All() {
		pointers[path.String()] = pointerTo(live, path)
	}
	var conflicts []Conflict
	for _, cause := range status.ErrStatus.Details.Causes {
		if cause.Type != metav1.CauseTypeFieldManagerConflict {
			continue
		}
		conflict := Conflict{Ref: t.ref, Field: cause.Field, Pointer: pointers[cause.Field], Owner: cause.Message}
		if owner := quotedOwner.FindStringSubmatch(cause.Message); owner != nil {
			conflict.Owner = owner[1]
		}
		conflicts = append(conflicts, conflict)
	}
	return conflicts
}

// clientSide patches as Helm does for a release that is not applied on the server. Such a patch meets no conflicts.
// Built-in kinds are merged with the live object; for others, only what changed since previous is sent.
func (t target) clientSide(previous *unstructured.Unstructured) patcher {
	return func(
		ctx context.Context, live, desired *unstructured.Unstructured,
	) (*unstructured.Unstructured, []Conflict, error) {
		patch, patchType, err := t.mergePatch(previous, live, desired)
		if err != nil {
			return nil, nil, apierrors.NewBadRequest("no patch can be computed: " + err.Error())
		}
		after, err := t.resource.Patch(ctx, t.ref.Name, patchType, patch, metav1.PatchOptions{
			DryRun: dryRunAll, FieldManager: fieldManager,
		})
		return after, nil, err
	}
}

func (t target) mergePatch(previous, live, desired *unstructured.Unstructured) ([]byte, types.PatchType, error) {
	original, originalErr := previous.MarshalJSON()
	modified, modifiedErr := desired.MarshalJSON()
	current, currentErr := live.MarshalJSON()
	if err := errors.Join(originalErr, modifiedErr, currentErr); err != nil {
		return nil, "", err
	}
	if !t.builtIn() {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, original)
		return patch, types.MergePatchType, err
	}
	typed, err := scheme.Scheme.New(t.manifest.GroupVersionKind())
	if err != nil {
		return nil, "", err
	}
	strategy, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return nil, "", err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, modified, current, strategy, true)
	return patch, types.StrategicMergePatchType, err
}

func (t target) builtIn() bool { return scheme.Scheme.Recognizes(t.manifest.GroupVersionKind()) }

// isOverlooked says that Helm sends only what has changed in the package, whatever the live object says.
func (t target) isOverlooked() bool { return !t.release.ServerSide && !t.builtIn() }
