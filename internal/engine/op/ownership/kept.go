package ownership

import (
	"maps"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
	"github.com/zarf-ansible/zarf-ansible/shared/shell"
)

// Kept is the data that a run leaves behind.
type Kept []Leftover

// Leftover is one claim, volume or CRD that would have been deleted.
type Leftover struct {
	Ref kube.Ref
	// With is the object that it would have gone with, if any.
	With kube.Ref
	// Unsure says that only the run will show whether its release drops it.
	Unsure bool
}

// KeptEarlier is what a killed run was leaving behind, and so could not name.
func KeptEarlier(holds []receipt.Hold) Kept {
	var kept Kept
	for _, hold := range holds {
		if hold.Kept {
			kept = append(kept, Leftover{Ref: hold.Object})
		}
	}
	return kept
}

// Unused leaves out what any of the revisions still has, by itself or through one of its objects.
func (k Kept) Unused(revisions ...*kube.Release) Kept {
	var unused Kept
	for _, leftover := range k {
		if !slices.ContainsFunc(revisions, leftover.isUsedBy) {
			unused = append(unused, leftover)
		}
	}
	return unused
}

// LeftBy is Unused once the run is over, when nothing is unsure any more.
func (k Kept) LeftBy(revisions ...*kube.Release) Kept {
	left := k.Unused(revisions...)
	for i := range left {
		left[i].Unsure = false
	}
	return left
}

func (l Leftover) isUsedBy(revision *kube.Release) bool {
	if revision.Find(l.Ref) != nil || (!isStatefulSet(l.With) && revision.Find(l.With) != nil) {
		return true
	}
	for _, object := range revision.Objects {
		ref := kube.GuessRef(object, revision.Namespace)
		if !isStatefulSet(ref) {
			continue
		}
		set := statefulSetOf(object, nil, ref)
		if ordinal, isIts := set.ordinalOf(ref, l.Ref); isIts && set.runs(ordinal) {
			return true
		}
	}
	return false
}

func (k Kept) refs() []kube.Ref {
	var refs []kube.Ref
	for _, leftover := range k {
		if !leftover.Unsure {
			refs = append(refs, leftover.Ref)
		}
	}
	slices.SortFunc(refs, kube.Ref.Compare)
	return slices.Compact(refs)
}

// Has reports whether the object is left behind.
func (k Kept) Has(ref kube.Ref) bool {
	return slices.ContainsFunc(k, func(leftover Leftover) bool { return leftover.Ref == ref && !leftover.Unsure })
}

// Names reads as "PersistentVolumeClaim shop/data".
func (k Kept) Names() []string { return kube.Strings(k.refs()) }

// Commands delete all of it: the claims first, since a volume does not go before its claim.
func (k Kept) Commands() []string {
	var commands []string
	for _, kind := range []string{claimKind, volumeKind, crdKind, namespaceKind} {
		names := map[string][]string{}
		for _, ref := range k.refs() {
			if ref.Kind == kind {
				names[ref.Namespace] = append(names[ref.Namespace], shell.Quote(ref.Name))
			}
		}
		for _, namespace := range slices.Sorted(maps.Keys(names)) {
			command := "kubectl delete " + strings.ToLower(kind) + " " + strings.Join(names[namespace], " ")
			if namespace != "" {
				command += " --namespace=" + shell.Quote(namespace)
			}
			commands = append(commands, command)
		}
	}
	return commands
}

// Leaving holds the result keys of a task that may leave data behind.
type Leaving struct {
	Kept       []string `json:"kept" result:"verbatim" doc:"The volume claims, volumes and CRDs that the task leaves behind, or would, so that no data is lost."`
	DeleteKept []string `json:"deleteKept" result:"verbatim" doc:"The kubectl commands that delete those objects, with their data."`
}

// Report also warns of what is kept.
func (k Kept) Report(task *module.Task) Leaving {
	if warning := k.Warning(); warning != "" {
		task.Warn("%s", warning)
	}
	return Leaving{k.Names(), k.Commands()}
}

// Warning is empty if nothing is kept.
func (k Kept) Warning() string {
	names := k.Names()
	if len(names) == 0 {
		return ""
	}
	cure := "`" + strings.Join(k.Commands(), "` and `") + "`, which zarf_kubectl can run"
	if len(names) > listedAtMost {
		cure = "the commands in the result's deleteKept"
	}
	return "volume claims and CRDs are kept, so that no data is lost: " + summary(names) +
		". Once they are not needed, delete them with " + cure
}
