package drift

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// difference is one place where the cluster departs from a release, with every fact that a drift rule may read.
type difference struct {
	ref kube.Ref
	// pointer is empty, and live nil, for an object that is missing.
	pointer string
	live    *unstructured.Unstructured
	// applied is the object as a deploy would leave it.
	applied *unstructured.Unstructured

	ignore Rules
	// agentSilent says that zarf's agent once rewrote the object, but took no part in the dry run.
	agentSilent bool
	// autoscaler is read only where the replicas differ.
	autoscaler presence
}

// driftRules each name a kind of difference that is not drift.
// To add one, write its function and its table in rules_test.go.
var driftRules = []func(difference) bool{
	ignoredByTask,
	expiredJob,
	replicasUnderAutoscaler,
	expandedClaim,
	filledByController,
	rewrittenByAgent,
	extendedByPlatform,
}

func (d difference) isDrift() bool {
	return !slices.ContainsFunc(driftRules, func(excuses func(difference) bool) bool { return excuses(d) })
}

// groupKind reads as "Deployment.apps", or "Pod".
func groupKind(ref kube.Ref) string {
	return schema.GroupKind{Group: ref.Group, Kind: ref.Kind}.String()
}

func ignoredByTask(d difference) bool { return d.ignore.ignoreField(d.ref, d.pointer) }

// expiredJob excuses the absence of a Job that the cluster removes once it has finished.
func expiredJob(d difference) bool {
	return d.pointer == "" && groupKind(d.ref) == "Job.batch" &&
		valueAt(d.applied.Object, "/spec/ttlSecondsAfterFinished") != nil
}

const replicasPointer = "/spec/replicas"

// replicasUnderAutoscaler excuses a replica count for as long as an autoscaler decides it.
func replicasUnderAutoscaler(d difference) bool {
	if d.pointer != replicasPointer {
		return false
	}
	managers := managersOf(d.live, d.pointer)
	scaledBy := func(matches func(manager string) bool) bool {
		return slices.ContainsFunc(managers, func(entry metav1.ManagedFieldsEntry) bool {
			return matches(entry.Manager)
		})
	}
	switch {
	case scaledBy(func(manager string) bool { return strings.Contains(manager, "autoscaler") }):
		// Such as cluster-proportional-autoscaler, which no object stands for.
		return true
	case d.autoscaler == unknown:
		return slices.ContainsFunc(managers, func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Subresource == "scale" && !isByHand(entry.Manager)
		})
	case valueAt(d.live.Object, d.pointer) == int64(0):
		// Scaling to zero by hand switches a HorizontalPodAutoscaler off, so it will not put that right.
		return d.autoscaler == present && len(managers) > 0 && !scaledBy(isByHand)
	}
	return d.autoscaler == present
}

var claimSizes = map[string][]string{
	"PersistentVolumeClaim": {"/spec/resources/requests/storage"},
	"StatefulSet.apps":      {"/spec/volumeClaimTemplates/*/spec/resources/requests/storage"},
}

// expandedClaim excuses a claim that is larger than the package asks, since Kubernetes cannot shrink it.
func expandedClaim(d difference) bool {
	if !anyCovers(claimSizes[groupKind(d.ref)], d.pointer) {
		return false
	}
	has, hasSize := quantityOf(valueAt(d.live.Object, d.pointer))
	wants, wantsSize := quantityOf(valueAt(d.applied.Object, d.pointer))
	return hasSize && wantsSize && has.Cmp(wants) > 0
}

func quantityOf(value any) (quantity resource.Quantity, ok bool) {
	text, err := json.Marshal(value)
	ok = value != nil && err == nil && quantity.UnmarshalJSON(text) == nil
	return quantity, ok
}

// filledLater holds the fields that Kubernetes, or an injector of certificates, is meant to fill.
var filledLater = map[string][]string{
	"APIService.apiregistration.k8s.io":                           {"/spec/caBundle"},
	"CustomResourceDefinition.apiextensions.k8s.io":               {"/spec/conversion/webhook/clientConfig/caBundle"},
	"MutatingWebhookConfiguration.admissionregistration.k8s.io":   {"/webhooks/*/clientConfig/caBundle"},
	"ValidatingWebhookConfiguration.admissionregistration.k8s.io": {"/webhooks/*/clientConfig/caBundle"},
	"Endpoints":             {"/subsets"},
	"PersistentVolume":      {"/spec/claimRef"},
	"PersistentVolumeClaim": {"/spec/volumeName", "/spec/storageClassName"},
	"ServiceAccount":        {"/secrets", "/imagePullSecrets"},
}

// filledByController excuses a field that the package leaves blank for a controller. Elsewhere a blank has a meaning,
// as a NetworkPolicy's empty ingress has.
func filledByController(d difference) bool {
	if d.live == nil || !isBlank(valueAt(d.applied.Object, d.pointer)) {
		return false
	}
	meant := anyCovers(filledLater[groupKind(d.ref)], d.pointer)
	switch groupKind(d.ref) {
	case "ClusterRole.rbac.authorization.k8s.io":
		meant = d.pointer == "/rules" && d.applied.Object["aggregationRule"] != nil
	case "Secret", "ConfigMap":
		isCertificate := slices.Contains([]string{".crt", ".key", ".pem"}, path.Ext(d.pointer))
		meant = covers("/data", d.pointer) &&
			(isCertificate || d.live.Object["type"] == "kubernetes.io/service-account-token")
	}
	return meant && slices.ContainsFunc(managersOf(d.live, d.pointer), func(entry metav1.ManagedFieldsEntry) bool {
		return !isByHand(entry.Manager)
	})
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	default:
		return value == nil || value == ""
	}
}

// rewrittenByAgent excuses the agent's work where a dry run could not show it. Whoever edits a field becomes its
// manager, and the agent does not, so a field with no other manager is as the agent left it.
func rewrittenByAgent(d difference) bool {
	return d.agentSilent && anyCovers(agentFields[groupKind(d.ref)], d.pointer) &&
		valueAt(d.live.Object, d.pointer) != nil && len(managersOf(d.live, d.pointer)) == 0
}

// extendedByPlatform excuses what a platform adds to a webhook, as long as all that the package says is still there.
func extendedByPlatform(d difference) bool {
	if d.live == nil || !isWebhookConfiguration(d.ref) {
		return false
	}
	managers := managersOf(d.live, d.pointer)
	return len(managers) > 0 &&
		!slices.ContainsFunc(managers, func(entry metav1.ManagedFieldsEntry) bool { return !isPlatform(entry) }) &&
		satisfies(valueAt(d.live.Object, d.pointer), valueAt(d.applied.Object, d.pointer))
}
