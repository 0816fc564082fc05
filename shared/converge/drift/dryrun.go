package drift

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// outcome is what applying one object would do.
type outcome struct {
	before, after *unstructured.Unstructured
	paths         []string
	conflicts     []Conflict
	// refusal is the server's answer if it would not try. The outcome is then an estimate.
	refusal *apierrors.StatusError
}

// patcher sends one kind of dry run.
type patcher func(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, []Conflict, error)

func (t target) dryRun(ctx context.Context, live *unstructured.Unstructured, patch patcher) (outcome, error) {
	const attempts = 4
	for attempt := 1; ; attempt++ {
		after, conflicts, err := patch(ctx, live)
		if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok && !kube.Denied(err) && !apierrors.IsUnauthorized(err) {
			after, paths := estimate(live, t.desired())
			return outcome{before: live, after: after, paths: paths, conflicts: conflicts, refusal: refusal}, nil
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
func (t target) serverSide(ctx context.Context, _ *unstructured.Unstructured) (*unstructured.Unstructured, []Conflict, error) {
	desired := t.desired()
	options := metav1.ApplyOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: fieldManager}
	after, err := t.resource.Apply(ctx, t.ref.Name, desired, options)
	conflicts := t.conflictsIn(err)
	if len(conflicts) > 0 {
		options.Force = true
		after, err = t.resource.Apply(ctx, t.ref.Name, desired, options)
	}
	return after, conflicts, err
}

var quotedOwner = regexp.MustCompile(`"([^"]*)"`)

func (t target) conflictsIn(err error) []Conflict {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || status.ErrStatus.Details == nil {
		return nil
	}
	var conflicts []Conflict
	for _, cause := range status.ErrStatus.Details.Causes {
		if cause.Type != metav1.CauseTypeFieldManagerConflict {
			continue
		}
		conflict := Conflict{Ref: t.ref, Field: cause.Field, Owner: cause.Message}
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
	return func(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, []Conflict, error) {
		patch, patchType, err := t.mergePatch(previous, live)
		if err != nil {
			return nil, nil, apierrors.NewBadRequest("no patch can be computed: " + err.Error())
		}
		after, err := t.resource.Patch(ctx, t.ref.Name, patchType, patch,
			metav1.PatchOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: fieldManager})
		return after, nil, err
	}
}

func (t target) mergePatch(previous, live *unstructured.Unstructured) ([]byte, types.PatchType, error) {
	original, originalErr := previous.MarshalJSON()
	modified, modifiedErr := t.desired().MarshalJSON()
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

// why words the server's refusal. It avoids the messages that quote an object's values, which may be secret.
func (o outcome) why() string {
	status := o.refusal.ErrStatus
	if status.Reason == metav1.StatusReasonInvalid && status.Details != nil {
		var faults []string
		for _, cause := range status.Details.Causes {
			switch {
			case cause.Field == "":
			case strings.Contains(cause.Message, "immutable"):
				faults = append(faults, cause.Field+" is immutable")
			default:
				faults = append(faults, cause.Field+" may not take that value")
			}
		}
		if len(faults) > 0 {
			return strings.Join(faults, ", ")
		}
	}
	if kube.RefOf(o.before).IsSecret() {
		return fmt.Sprintf("status %d", status.Code)
	}
	return status.Message
}
