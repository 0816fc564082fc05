package drift

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// MarkerSuffix ends each stand-in that a render puts where an action's output would be.
const MarkerSuffix = "-from-action"

// Unknowns are what a deploy does before a release that no dry run can show.
type Unknowns struct {
	// Actions says that commands of the package run first.
	Actions bool
	// State says that the release was rendered from a state that an init has yet to write.
	State bool
	// TasksHaveRun is for a real run, in which no earlier task is left to supply anything.
	TasksHaveRun bool
}

// rejection is the API server's refusal of a dry run.
type rejection struct {
	target
	refusal *apierrors.StatusError
	// update is what the dry run found, if the object exists and is not a hook.
	update *outcome
	// inexact says that the dry run differs from what Helm will send, which deletes the object or
	// hands its fields over first.
	inexact bool
	// validAlone says that the server would create the object, and refuses only its merge with the live one.
	validAlone bool
	// isForeseen says that the words are ours, as the server could not yet give them.
	isForeseen bool
}

// circumstances are what may yet change the server's answer between the dry run and the deploy.
type circumstances struct {
	Unknowns
	// changes are those of this release and of the task's earlier ones.
	changes []Change
	// hooks are those that run before the release's objects are applied.
	hooks []*unstructured.Unstructured
}

// judge adds a rejection as a refusal if the deploy is sure to meet it, and as a warning if that cannot be known.
func (r *Report) judge(rejected rejection, before circumstances) {
	ground, cause := groundOf(rejected.refusal), why(rejected.ref, rejected.refusal)
	if rejected.isForeseen {
		cause = rejected.refusal.ErrStatus.Message
	}
	others := slices.DeleteFunc(slices.Clone(before.changes), func(change Change) bool {
		return change.Ref == rejected.ref
	})
	switch {
	case ground == unanswered:
		r.warn("%s%s: %s.", rejected.ref, notValidated.Says, cause)
		return
	case ground == dependent &&
		slices.ContainsFunc(others, func(change Change) bool { return supplies(change, rejected.refusal) }):
		return
	}
	message := fmt.Sprintf("the cluster would refuse %s: %s", rejected.ref, rejected.explain(cause))
	if doubt := rejected.doubt(before, others); doubt != "" {
		r.warn("Unless %s%s %s: %s", doubt, doubtful.Says, rejected.ref, rejected.explain(cause))
		return
	}
	r.Refusals = append(r.Refusals, message)
	// Forcing would only lead to the refusal.
	r.Conflicts = slices.DeleteFunc(r.Conflicts, func(conflict Conflict) bool { return conflict.Ref == rejected.ref })
}

// explain follows the cause with its cure.
func (r rejection) explain(cause string) string {
	switch ground := groundOf(r.refusal); {
	case ground == forbidden:
		return cause + ". Change the package, or the policy, quota or namespace that refuses it."
	case ground == dependent:
		return cause + ". Create what it needs first."
	case ground == allocated:
		return cause + ". Free the port or address, or give the package another."
	case r.update == nil:
	case expansion(r.ref, *r.update) != "":
		return expansion(r.ref, *r.update) + " " + howToReplace(r.ref)
	case isImmutable(r.refusal):
		return fmt.Sprintf("%s. The package changes %s, and some of that cannot change in place: "+
			"keep the old value, or replace the object. %s",
			cause, strings.Join(abridge(r.update.paths), ", "), howToReplace(r.ref))
	case r.validAlone:
		return cause +
			". The package's object is valid, " +
			"but not together with the fields that the live one has from defaults or from others: " +
			"take those out with kubectl, or replace the object. " + howToReplace(r.ref)
	}
	return cause + ". Correct the package, or the variables and values that it is given."
}

// doubt names what could make the deploy succeed after all. It is empty if nothing could.
func (r rejection) doubt(before circumstances, others []Change) string {
	ground := groundOf(r.refusal)
	dependsOnCluster := ground >= allocated || (ground == invalid && r.update != nil && isImmutable(r.refusal))
	switch {
	case holdsMarker(r.manifest), ground == invalid && r.mayDeriveFromMarker():
		return "the real output of an action makes the difference"
	case before.State && ground != malformed:
		return "the state that an init has yet to write makes the difference"
	case ground == dependent:
		return "an earlier task or action supplies what it needs"
	case before.Actions && (dependsOnCluster || !r.builtIn()):
		return "one of the package's actions clears the way"
	case dependsOnCluster && slices.ContainsFunc(before.hooks, func(hook *unstructured.Unstructured) bool {
		return hook != r.manifest && runsAsServiceAccount(hook)
	}):
		return "one of the chart's hooks clears the way"
	case r.inexact && ground != malformed && (dependsOnCluster || r.update != nil):
		return "what Helm does to the object first makes the difference"
	case ground == allocated && slices.ContainsFunc(others, freesAddress),
		ground == forbidden && slices.ContainsFunc(others, mayChangePolicy):
		return "the package's other changes clear the way"
	}
	return ""
}

func holdsMarker(object *unstructured.Unstructured) bool {
	text := fmt.Sprint(object.Object)
	if data, ok := object.Object["data"].(map[string]any); ok && kube.RefOf(object).IsSecret() {
		for _, value := range data {
			if decoded, err := base64.StdEncoding.DecodeString(fmt.Sprint(value)); err == nil {
				text += string(decoded)
			}
		}
	}
	return strings.Contains(text, MarkerSuffix)
}

var blankValue = regexp.MustCompile(`Invalid value: 0\b|Required value`)

// mayDeriveFromMarker allows for a template that made a checksum or a number of a stand-in.
func (r rejection) mayDeriveFromMarker() bool {
	return (isImmutable(r.refusal) || blankValue.MatchString(r.refusal.ErrStatus.Message)) &&
		(strings.Contains(fmt.Sprint(r.release.Config), MarkerSuffix) ||
			slices.ContainsFunc(r.release.Objects, holdsMarker))
}

// runsAsServiceAccount reports whether a hook may have the rights to change the cluster.
func runsAsServiceAccount(hook *unstructured.Unstructured) bool {
	return !isBlank(valueAt(hook.Object, "/spec/template/spec/serviceAccountName")) ||
		!isBlank(valueAt(hook.Object, "/spec/serviceAccountName"))
}

func supplies(change Change, refusal *apierrors.StatusError) bool {
	return (change.Action == Create || change.Action == Hook) && change.Ref.Name != "" &&
		strings.Contains(refusal.ErrStatus.Message, change.Ref.Name)
}

func freesAddress(change Change) bool {
	return groupKind(change.Ref) == "Service" && change.Action != Create
}

// mayChangePolicy counts any custom resource, as policies and their exceptions are such.
func mayChangePolicy(change Change) bool {
	switch groupKind(change.Ref) {
	case "ResourceQuota", "LimitRange":
		return true
	case "Namespace":
		return change.Action == Update
	}
	return change.Action == Delete || !scheme.Scheme.IsGroupRegistered(change.Ref.Group) ||
		slices.Contains([]string{"admissionregistration.k8s.io", "rbac.authorization.k8s.io"}, change.Ref.Group)
}
