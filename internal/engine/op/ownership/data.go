package ownership

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

const (
	claimKind     = "PersistentVolumeClaim"
	volumeKind    = "PersistentVolume"
	crdKind       = "CustomResourceDefinition"
	namespaceKind = "Namespace"
	optOut        = "set keep_data: false to give it up"
)

func isClaim(ref kube.Ref) bool { return ref.Group == "" && ref.Kind == claimKind }

// HoldsData is for the objects whose deletion loses more than a deploy can bring back.
func HoldsData(ref kube.Ref) bool {
	return isCRD(ref) || isClaim(ref) || (ref.Group == "" && ref.Kind == volumeKind)
}

// Keeping is the parameter group of a module that could delete data.
type Keeping struct {
	KeepData bool `param:"keep_data" default:"true" doc:"Keep every volume claim, volume and CRD that the task would otherwise delete, through Helm or through Kubernetes, and refuse a loss that cannot be avoided. A deploy also keeps a copy of any host file that it replaces and did not write. When false, they are deleted as zarf would, with the custom resources of each CRD."`
}

// Data is what the one rule for data makes of a run's deletions, be they an upgrade's, a rollback's or an uninstall's.
type Data struct {
	Kept Kept
	// Pins keep Kubernetes from deleting data with its owner. Unpins free the data that an earlier run left pinned.
	Pins, Unpins []Pin
	// Cascade lists, by release, the data that Kubernetes deletes in turn. It is empty under keep_data.
	Cascade  map[string][]kube.Ref
	Warnings []string
	Refusal  error
}

// Pin is one object that is its own owner while a run lasts.
type Pin struct {
	Ref kube.Ref
	// StatefulSet names the one that made a claim, if any.
	StatefulSet string
	// UntilSuccess says that it is pinned only for an undo to find, and goes once the deploy has succeeded.
	UntilSuccess bool
}

// fates holds what a plan has decided of the objects that releases list, from which the guard derives the rest.
type fates struct {
	Observed
	Rules
	// goes and mayGo map objects to the releases that delete them, or might.
	goes, mayGo map[kube.Ref]string
	data        Data
}

func newFates(observed Observed, rules Rules) *fates {
	return &fates{
		Observed: observed, Rules: rules, goes: map[kube.Ref]string{}, mayGo: map[kube.Ref]string{},
		data: Data{Cascade: map[string][]kube.Ref{}},
	}
}

func (f *fates) keep(ref kube.Ref, isSure bool) {
	f.data.Kept = append(f.data.Kept, Leftover{Ref: ref, Unsure: !isSure})
}

// guard turns each deletion of data into a keep, and a loss that it cannot avoid into a refusal.
func (f *fates) guard() Data {
	for _, operation := range f.Operations {
		f.guardHooks(operation)
	}
	threats := f.threats()
	for _, held := range f.Data {
		taking := slices.DeleteFunc(slices.Clone(threats), func(threat threat) bool { return !threat.takes(held) })
		if len(taking) > 0 {
			f.guardDependent(held, taking)
		}
	}
	for _, threat := range threats {
		f.checkRead(threat)
	}
	for _, ref := range slices.SortedFunc(maps.Keys(f.goes), kube.Ref.Compare) {
		f.countContents(ref)
	}
	return f.data
}

func (f *fates) refuse(format string, args ...any) {
	f.data.Refusal = errors.Join(f.data.Refusal, fmt.Errorf(format, args...))
}

func (f *fates) warn(format string, args ...any) {
	f.data.Warnings = append(f.data.Warnings, fmt.Sprintf(format, args...))
}

// guardHooks is needed since Helm deletes whatever has a hook's name, keep policy or not.
func (f *fates) guardHooks(operation Operation) {
	for _, ref := range operation.replaces() {
		live, exists := f.Live[ref]
		if !exists {
			continue
		}
		f.goes[ref] = operation.Release
		lost := live.Contents
		if HoldsData(ref) {
			lost = []kube.Ref{ref}
		}
		if len(lost) > 0 && f.KeepData {
			f.refuse(
				"a hook of Helm release %s would delete and replace %s, and so lose the data in %s. Deploy a build "+
					"in which that hook has the annotation helm.sh/hook-delete-policy: hook-failed, or %s",
				operation.Release, ref, summary(kube.Strings(lost)), optOut)
		} else if HoldsData(ref) {
			f.data.Cascade[operation.Release] = append(f.data.Cascade[operation.Release], ref)
		}
	}
}

// threat is an object that goes, or a StatefulSet that shrinks, and so may take data with it.
type threat struct {
	ref     kube.Ref
	live    Object
	release string
	isSure  bool
	// next is set for a StatefulSet that shrinks.
	next *StatefulSet
}

// threats lists the sure ones first.
func (f *fates) threats() []threat {
	var threats []threat
	for _, ref := range slices.SortedFunc(maps.Keys(f.goes), kube.Ref.Compare) {
		threats = append(threats, threat{ref: ref, live: f.Live[ref], release: f.goes[ref], isSure: true})
	}
	for _, operation := range f.Operations {
		for _, ref := range slices.SortedFunc(maps.Keys(operation.Sets), kube.Ref.Compare) {
			live := f.Live[ref]
			if live.Set == nil {
				continue
			}
			next := live.Set.after(operation.Sets[ref])
			if next.DeletesOnScale && live.Set.shrinksTo(next) {
				threats = append(threats, threat{
					ref: ref, live: live, release: operation.Release, isSure: true, next: &next,
				})
			}
		}
	}
	for _, ref := range slices.SortedFunc(maps.Keys(f.mayGo), kube.Ref.Compare) {
		threats = append(threats, threat{ref: ref, live: f.Live[ref], release: f.mayGo[ref]})
	}
	return threats
}

// takes also goes by a claim's name, since the StatefulSet's controller may have yet to mark it.
func (t threat) takes(held Held) bool {
	if t.next == nil && slices.Contains(held.Owners, t.live.UID) {
		return true
	}
	if t.live.Set == nil {
		return false
	}
	ordinal, isIts := t.live.Set.ordinalOf(t.ref, held.Ref)
	switch {
	case !isIts || !t.live.Set.runs(ordinal):
		return false
	case t.next != nil:
		return !t.next.runs(ordinal)
	}
	return t.mayOwnData()
}

func (t threat) mayOwnData() bool {
	set := t.live.Set
	if set == nil {
		return isCustom(t.ref)
	}
	// A manifest that could not be rendered may have any policy.
	return len(set.Templates) > 0 && (set.DeletesWithSet || t.next != nil || !t.isSure)
}

func (f *fates) guardDependent(held Held, threats []threat) {
	threat := threats[0]
	pin := Pin{Ref: held.Ref, StatefulSet: held.StatefulSet}
	if threat.live.Set != nil {
		pin.StatefulSet = threat.ref.Name
	}
	switch {
	case f.KeepData:
		f.data.Pins = append(f.data.Pins, pin)
		// Each owner's release must pin it, as they may go one by one.
		for _, owner := range threats {
			f.data.Kept = append(f.data.Kept, Leftover{Ref: held.Ref, With: owner.ref, Unsure: !owner.isSure})
		}
		return
	case !threat.isSure:
		return
	case f.Reversible:
		pin.UntilSuccess = true
		f.data.Pins = append(f.data.Pins, pin)
	case held.Pinned:
		f.data.Unpins = append(f.data.Unpins, pin)
	}
	f.data.Cascade[threat.release] = append(f.data.Cascade[threat.release], held.Ref)
	f.warn("%s goes with %s, as keep_data is false", held.Ref, threat.ref)
}

// checkRead takes a denied read for what it is: there may be data.
func (f *fates) checkRead(threat threat) {
	denied := f.Unread[threat.ref.Namespace]
	switch {
	case denied == nil || !threat.mayOwnData():
	case f.KeepData:
		f.refuse("Kubernetes may delete data that belongs to %s, and this user may not look for it. "+
			"Grant that right, or %s: %w", threat.ref, optOut, denied)
	default:
		f.warn("the data that Kubernetes would delete with %s is not listed: %v", threat.ref, denied)
	}
}

func (f *fates) countContents(ref kube.Ref) {
	contents := f.Live[ref].Contents
	if f.KeepData || len(contents) == 0 {
		return
	}
	f.data.Cascade[f.goes[ref]] = append(f.data.Cascade[f.goes[ref]], contents...)
	noun := "custom resource"
	if isNamespace(ref) {
		noun = "volume claim"
	}
	if len(contents) > 1 {
		noun += "s"
	}
	f.warn("deleting %s also deletes its %d %s, as keep_data is false: %s",
		ref, len(contents), noun, summary(kube.Strings(contents)))
}
