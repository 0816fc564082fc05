package drift

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Mended is an object that a step of the run sees to before Helm does.
type Mended struct {
	Ref kube.Ref
	// Pointers are the fields that the step takes back from whoever has set them. A segment * matches any index.
	Pointers []string
	// NeedsNoDeploy says that the step is all that those fields need.
	NeedsNoDeploy bool
}

// Excuse leaves out the conflicts that the step ends, and the advice about an object's health, which it outdates.
func (r *Report) Excuse(mended Mended) {
	isTaken := func(pointer string) bool { return anyCovers(mended.Pointers, pointer) }
	r.Conflicts = slices.DeleteFunc(r.Conflicts, func(conflict Conflict) bool {
		return conflict.Ref == mended.Ref && isTaken(conflict.Pointer)
	})
	r.Warnings = slices.DeleteFunc(r.Warnings, func(warning string) bool {
		return strings.HasPrefix(warning, mended.Ref.String()+unhealthy.Says)
	})
	if mended.NeedsNoDeploy {
		r.Changes = slices.DeleteFunc(r.Changes, func(change Change) bool {
			return change.Ref == mended.Ref && change.Action == Update &&
				!slices.ContainsFunc(change.Paths, negate(isTaken))
		})
	}
}

// Excuses reports whether the task ignores this field of an object.
func (rules Rules) Excuses(ref kube.Ref, pointer string) bool {
	return rules.ignoreObject(ref) || rules.ignoreField(ref, pointer)
}
