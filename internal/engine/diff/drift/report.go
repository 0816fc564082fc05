// Package drift compares what a deploy leaves behind with what is there now:
// the objects of Helm releases, pull Secrets and files on the host.
// Nothing here writes, except Repair.Apply, Reapply, RepairPullSecrets, PullLogins.Keep, PreparePods, RepairPods,
// PrepareWebhooks and UpgradeCRDs.
package drift

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/phrase"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Action is what a deploy does to an object.
type Action string

// The actions, as words that complete "would be" and "was".
const (
	Create Action = "created"
	Update Action = "updated"
	Delete Action = "deleted"
	// Hook is for a Helm hook that is new or altered, or that restores its object.
	// Its before and after are manifests, not live objects.
	Hook Action = "run as a hook"
	// Unread is for an object whose API is down, so that it is neither missing nor converged. Only Detect reports it.
	Unread Action = "left unread"
)

// Change is one object that a deploy would alter, or did. Its objects are not masked.
type Change struct {
	Ref    kube.Ref
	Action Action
	// Paths are the JSON pointers of an update's fields.
	Paths []string
	// Before is nil for a creation, and After for a deletion.
	Before, After *unstructured.Unstructured
	// Owner is the Key of the release that a predicted creation will belong to, if any.
	Owner string
}

// String describes the change as drift. It names fields, never values.
func (c Change) String() string {
	switch c.Action {
	case Create:
		return c.Ref.String() + " is missing"
	case Delete:
		return c.Ref.String() + " is no longer in the package"
	case Unread:
		return c.Ref.String() + " cannot be read, as its API is down"
	default:
		return c.Ref.String() + " differs at " + strings.Join(abridge(c.Paths), ", ")
	}
}

func isUnread(change Change) bool { return change.Action == Unread }

// Conflict is a field that a deploy would set, but that someone else now owns.
type Conflict struct {
	Ref   kube.Ref
	Field string
	Owner string
	// Pointer is Field as ignore_drift takes it. It is empty if the live object has nothing there.
	Pointer string
	// IsAdded says that the package does not set the field, and that a Repair would remove it.
	IsAdded bool
}

func (c Conflict) String() string {
	if c.IsAdded {
		return fmt.Sprintf("field %s of %s is not in the package, and is owned by %q", c.Field, c.Ref, c.Owner)
	}
	return fmt.Sprintf("field %s of %s is owned by %q", c.Field, c.Ref, c.Owner)
}

// Report is what was found for one release. It is converged if Changes is empty.
type Report struct {
	Changes []Change
	// Conflicts make a deploy fail. There are none when the Checker forces them.
	// Ignore rules excuse only added fields, as zarf applies ignored ones too.
	Conflicts []Conflict
	// Foreign objects exist but belong to no release, or to another, which makes a deploy fail.
	// There are none when the Checker takes ownership.
	Foreign []kube.Ref
	// Refusals are whatever else is sure to make a deploy fail or do harm, each with its cause and cure.
	Refusals []string
	Warnings []string
	// Unrepaired warns of what the package says and even a successful deploy leaves undone.
	Unrepaired []string
	// Repairs make the part of the Changes that Helm would not.
	Repairs []Repair
	// Adopts says that the release takes in an object that exists.
	Adopts bool
	// CRDs are those of the chart's crds folder. Only a prediction fills it in.
	CRDs []ChartCRD
	// Losses are for the guard to weigh. Only a prediction fills them in.
	Losses []FieldLoss
	// Taken are the objects that would be Foreign, but for Checker.MayTake.
	Taken []Taken
}

// Taken is an object that needs the release's marks before Helm will adopt it.
type Taken struct {
	Ref kube.Ref
	// From is the Key of the release whose marks it bears.
	From string
	// Unfit says that it cannot be made what the release wants, short of deleting it.
	Unfit bool
}

// Err says why a deploy of the release would fail, and how to let it succeed. It is nil if nothing stands in the way.
func (r *Report) Err() error {
	var problems []error
	if len(r.Foreign) > 0 {
		problems = append(problems, fmt.Errorf(
			"the package holds objects that already exist and do not belong to its release: %s. "+
				"Set take_ownership: true to adopt them, which keeps their data, "+
				"or give the package's objects other names", sentences(r.Foreign)))
	}
	if len(r.Conflicts) > 0 {
		message := fmt.Sprintf("the deploy would fail on a conflict: %s. "+
			"Set force_conflicts: true to restore the package's values, or make the package agree with the cluster",
			sentences(r.Conflicts))
		if cure := howToSettle(r.Conflicts); cure != "" {
			message += ". " + cure
		}
		if cure := howToKeep(r.Conflicts); cure != "" {
			message += ". " + cure
		}
		problems = append(problems, errors.New(message))
	}
	for _, refusal := range abridge(r.Refusals) {
		problems = append(problems, errors.New(refusal))
	}
	return errors.Join(problems...)
}

func (r *Report) add(other Report) {
	r.Changes = append(r.Changes, other.Changes...)
	r.Conflicts = append(r.Conflicts, other.Conflicts...)
	r.Foreign = append(r.Foreign, other.Foreign...)
	r.Refusals = append(r.Refusals, other.Refusals...)
	r.Unrepaired = append(r.Unrepaired, other.Unrepaired...)
	r.Repairs = append(r.Repairs, other.Repairs...)
	r.Adopts = r.Adopts || other.Adopts
	r.CRDs = append(r.CRDs, other.CRDs...)
	r.Losses = append(r.Losses, other.Losses...)
	r.Taken = append(r.Taken, other.Taken...)
	r.Warnings = append(r.Warnings, other.Warnings...)
}

func (r *Report) refuse(format string, args ...any) {
	r.Refusals = append(r.Refusals, fmt.Sprintf(format, args...))
}

func (r *Report) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Report) leave(format string, args ...any) {
	r.Unrepaired = append(r.Unrepaired, fmt.Sprintf(format, args...))
}

// Overrule leaves out what the report would do to the objects that a later release applies again.
func (r *Report) Overrule(isOverruled func(kube.Ref) bool) {
	r.Changes = slices.DeleteFunc(r.Changes, func(change Change) bool { return isOverruled(change.Ref) })
	r.Repairs = slices.DeleteFunc(r.Repairs, func(repair Repair) bool { return isOverruled(repair.Ref) })
}

func sentences[T fmt.Stringer](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(abridge(texts), "; ")
}

// abridge keeps a message readable when thousands of things have the same fault.
func abridge(texts []string) []string {
	const limit = 20
	return phrase.Abridge(texts, limit)
}
