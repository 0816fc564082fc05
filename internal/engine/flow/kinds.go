package flow

import "slices"

// Kind says what a step does. docs/reference/steps.md has a line for each.
type Kind string

// The kinds that act on a package and its artifacts.
const (
	Deploy        Kind = "deploy"
	Initialise    Kind = "initialise"
	PrepareInit   Kind = "prepare-init"
	Remove        Kind = "remove"
	Undo          Kind = "undo"
	PushImages    Kind = "push-images"
	RestoreLayers Kind = "restore-layers"
	Retag         Kind = "retag"
	PullSecrets   Kind = "pull-secrets"
	KeepFile      Kind = "keep-file"
)

// The kinds that act on a Helm release, or prepare for that.
const (
	Install          Kind = "install"
	Upgrade          Kind = "upgrade"
	Rollback         Kind = "rollback"
	Uninstall        Kind = "uninstall"
	Recover          Kind = "recover"
	Amend            Kind = "amend"
	RestoreRevisions Kind = "restore-revisions"
	GuardRollback    Kind = "guard-rollback"
	ApplyCRDs        Kind = "apply-crds"
	Repair           Kind = "repair"
	Relabel          Kind = "relabel"
	CreateNamespace  Kind = "create-namespace"
	PreparePods      Kind = "prepare-pods"
	RepairPods       Kind = "repair-pods"
	PrepareWebhooks  Kind = "prepare-webhooks"
	ReplacePods      Kind = "replace-pods"
	// Wait writes nothing, so it has no targets and is not listed.
	Wait Kind = "wait"
)

// The kinds with which an init repairs zarf's own registry and agent.
const (
	Scale         Kind = "scale"
	Revive        Kind = "revive"
	EndRescue     Kind = "end-rescue"
	LeaveInjector Kind = "leave-injector"
	Trust         Kind = "trust"
	Restart       Kind = "restart"
)

// The kinds that the guard adds, to keep an object from being deleted or to delete it later.
const (
	Keep     Kind = "keep"
	Lift     Kind = "lift"
	Pin      Kind = "pin"
	Unpin    Kind = "unpin"
	HandOver Kind = "hand-over"
	Delete   Kind = "delete"
)

// The kinds that write what runs store.
const (
	Begin         Kind = "begin"
	Note          Kind = "note"
	Record        Kind = "record"
	NoteImages    Kind = "note-images"
	ConfirmImages Kind = "confirm-images"
	OpenHistory   Kind = "open-history"
	CloseHistory  Kind = "close-history"
	Members       Kind = "members"
)

// The kinds that only hold other steps. Those of Zarf are taken by zarf's child, or while it waits.
const (
	Group   Kind = ""
	Attempt Kind = "attempt"
	Zarf    Kind = "zarf"
)

// IsBookkeeping is for the kinds that a task may take and still be ok.
func (k Kind) IsBookkeeping() bool {
	return slices.Contains([]Kind{Note, Record, NoteImages, ConfirmImages, OpenHistory, CloseHistory, Members}, k)
}

// reportsItsChange is for the kinds whose parts, or whose hands, say when the first write comes.
func (k Kind) reportsItsChange() bool {
	return slices.Contains([]Kind{Group, Attempt, Undo, PushImages, Begin}, k)
}

var namedByTheChart = []Kind{CreateNamespace, PullSecrets}
