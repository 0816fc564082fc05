package checkup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// Work is what a run is about to do for one component.
type Work struct {
	// Before and After are the commands of its actions.
	Before, After []string
	// IsOpaque says that it may do anything.
	IsOpaque bool
	// Pushes says that it has images for the registry, and Pulls that its package's pods take theirs from there.
	Pushes, Pulls bool
	Releases      []Operation
}

// Operation is what Helm is about to do to one release.
type Operation struct {
	*kube.Release
	// Event is install, upgrade or rollback, as in the names of Helm's hooks.
	Event   string
	Changes []drift.Change
}

// surroundings are read only once something is known to be broken.
type surroundings struct {
	// namespaces holds the labels of those that exist.
	namespaces map[string]map[string]string
	// shortOfPods marks the workloads that are waiting for pods already.
	shortOfPods map[kube.Ref]bool
}

// The findings that stop a push, and those that stop what the agent must rewrite.
var (
	stopPushes = []ID{RegistryMissing, RegistryScaledToZero, RegistryDown, RegistryCannotPull}
	stopPods   = []ID{
		ZarfStateLost, AgentMissing, AgentDown, AgentUnreachable, AgentWebhookMissing, AgentSecretMissing,
		AgentCertificateMismatch, AgentCertificateExpired,
	}
)

// obstacles are the findings on which the work is sure to fail. It is pure.
func obstacles(facts *Facts, work []Work, around surroundings) Findings {
	critical := Judge(facts).Of(Critical)
	registry, agent := critical.Only(stopPushes...), critical.Only(stopPods...)
	if facts.Agent.Answers {
		agent = nil
	}
	isCure := func(operation Operation) bool { return operation.mayMend(len(registry) > 0) }
	for _, component := range work {
		switch {
		case component.IsOpaque, slices.ContainsFunc(component.Before, mayMend.MatchString):
			return nil
		case component.Pushes && len(registry) > 0:
			return registry
		case slices.ContainsFunc(component.Releases, isCure):
			return nil
		case len(agent) > 0 && component.needsAgent(facts, around):
			return slices.Concat(registry, agent)
		case slices.ContainsFunc(component.After, mayMend.MatchString):
			return nil
		}
	}
	return nil
}

// mayMend matches a command that names zarf's own parts or the nodes, or that runs a script, which could do anything.
var mayMend = regexp.MustCompile(`agent-hook|webhook|zarf-docker-registry|update-creds|zarf init|` +
	`(-n|--namespace)[= ]*["']?zarf($|[^\w-])|\b(nodes?|uncordon|taint|systemctl)\b|\.(sh|bash|py)\b`)

// mayMend is for a release that may bring what zarf's own pods lack, such as a Secret, a network or a volume.
func (o Operation) mayMend(isRegistryDown bool) bool {
	return slices.ContainsFunc(o.Changes, func(change drift.Change) bool {
		switch ref := change.Ref; {
		case ref.Kind == "MutatingWebhookConfiguration":
			return ref.Name == WebhookName
		case ref.Kind == "StorageClass", ref.Kind == "PersistentVolume":
			return isRegistryDown
		case ref.Namespace == metav1.NamespaceSystem:
			return slices.Contains(workloads, schema.GroupKind{Group: ref.Group, Kind: ref.Kind}.String())
		default:
			return ref.Namespace == namespace
		}
	})
}

func (o Operation) changeTo(object *unstructured.Unstructured) *drift.Change {
	for i, change := range o.Changes {
		if change.Ref.Names(object, o.Namespace) {
			return &o.Changes[i]
		}
	}
	return nil
}

// request is one that the API server would put to the webhooks.
type request struct {
	resource  schema.GroupResource
	namespace string
	labels    map[string]string
	// pod is the pod's spec, if it is for one.
	pod map[string]any
}

// namesOtherRegistry says that the pod has an image which only the agent points at zarf's registry.
func (r request) namesOtherRegistry(address string) bool {
	containers, _ := r.pod["containers"].([]any)
	return slices.ContainsFunc(containers, func(container any) bool {
		fields, _ := container.(map[string]any)
		image, _ := fields["image"].(string)
		return !strings.HasPrefix(image, address+"/")
	})
}

var podResource = corev1.Resource("pods")

func (w Work) needsAgent(facts *Facts, around surroundings) bool {
	for _, operation := range w.Releases {
		for _, asked := range operation.requests(around) {
			ofNamespace := operation.labelsOf(asked.namespace, around)
			// Where a failed call is ignored, only a pod whose image is in the registry alone comes to harm.
			needsRewrite := w.Pulls && asked.namesOtherRegistry(facts.Registry.Address)
			for _, hook := range facts.Agent.hooks() {
				isRequired := ptr.Deref(hook.FailurePolicy, admissionv1.Fail) == admissionv1.Fail
				if isCalled(hook, asked, ofNamespace) && (isRequired || needsRewrite) {
					return true
				}
			}
		}
	}
	return false
}

// hooks stands zarf's default in for a webhook that is missing or cannot be read.
func (a Agent) hooks() []admissionv1.MutatingWebhook {
	if a.Webhook.Found != nil && len(a.Webhook.Found.Webhooks) > 0 {
		return a.Webhook.Found.Webhooks
	}
	optedIn := metav1.LabelSelectorRequirement{
		Key: cluster.AgentLabel, Operator: metav1.LabelSelectorOpNotIn, Values: []string{"skip", "ignore"},
	}
	selector := &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{optedIn}}
	return []admissionv1.MutatingWebhook{{
		FailurePolicy: new(admissionv1.Ignore), NamespaceSelector: selector, ObjectSelector: selector,
		Rules: []admissionv1.RuleWithOperations{
			{Rule: admissionv1.Rule{APIGroups: []string{corev1.GroupName}, Resources: []string{podResource.Resource}}},
		},
	}}
}

func isCalled(hook admissionv1.MutatingWebhook, asked request, ofNamespace map[string]string) bool {
	selects := func(selector *metav1.LabelSelector, set map[string]string) bool {
		parsed, err := metav1.LabelSelectorAsSelector(selector)
		return selector == nil || (err == nil && parsed.Matches(labels.Set(set)))
	}
	covers := func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, asked.resource.Group) &&
			slices.Contains(rule.Resources, asked.resource.Resource)
	}
	return len(hook.MatchConditions) == 0 && slices.ContainsFunc(hook.Rules, covers) &&
		selects(hook.ObjectSelector, asked.labels) && selects(hook.NamespaceSelector, ofNamespace)
}

// labelsOf are a namespace's, as the operation will leave them.
func (o Operation) labelsOf(name string, around surroundings) map[string]string {
	set := labels.Set{corev1.LabelMetadataName: name}
	for _, change := range o.Changes {
		if change.Ref == (kube.Ref{Kind: "Namespace", Name: name}) && change.After != nil {
			return labels.Merge(change.After.GetLabels(), set)
		}
	}
	set = labels.Merge(around.namespaces[name], set)
	for _, described := range o.Namespaces {
		if described.GetName() == name {
			set = labels.Merge(set, described.GetLabels())
		}
	}
	return set
}

// workloads are the kinds that start pods at once, from a template.
var workloads = []string{
	"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch", "ReplicationController",
}

func isWorkload(object *unstructured.Unstructured) bool {
	return slices.Contains(workloads, object.GroupVersionKind().GroupKind().String())
}

// requests are for the operation's own objects, and for the pods that it makes their controllers create.
func (o Operation) requests(around surroundings) (all []request) {
	hooks := slices.DeleteFunc(slices.Clone(o.Hooks), func(hook *unstructured.Unstructured) bool {
		return !strings.Contains(hook.GetAnnotations()["helm.sh/hook"], "-"+o.Event)
	})
	for _, object := range slices.Concat(o.Objects, hooks) {
		ref, isHook := kube.GuessRef(object, o.Namespace), slices.Contains(hooks, object)
		change := o.changeTo(object)
		// On the client side, Helm sends nothing for an object that stays as it is.
		if change != nil || isHook || o.ServerSide {
			resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
			own := request{resource: resource.GroupResource(), namespace: ref.Namespace, labels: object.GetLabels()}
			if own.resource == podResource {
				own.pod, _ = object.Object["spec"].(map[string]any)
			}
			all = append(all, own)
		}
		if isWorkload(object) && wantsPods(object) &&
			(isHook || around.shortOfPods[ref] || startsPods(object, change)) {
			ofPods, _, _ := unstructured.NestedStringMap(object.Object, "spec", "template", "metadata", "labels")
			spec, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "template", "spec")
			pod, _ := spec.(map[string]any)
			all = append(all, request{podResource, ref.Namespace, ofPods, pod})
		}
	}
	return all
}

func wantsPods(workload *unstructured.Unstructured) bool {
	isPaused, _, _ := unstructured.NestedBool(workload.Object, "spec", "paused")
	isSuspended, _, _ := unstructured.NestedBool(workload.Object, "spec", "suspend")
	return !isPaused && !isSuspended && countOf(workload, 1, "spec", "replicas") > 0
}

func startsPods(workload *unstructured.Unstructured, change *drift.Change) bool {
	if change == nil || change.Action != drift.Update {
		return change != nil && change.Action == drift.Create
	}
	strategy, _, _ := unstructured.NestedString(workload.Object, "spec", "updateStrategy", "type")
	return slices.ContainsFunc(change.Paths, func(pointer string) bool {
		if pointer == "/spec/replicas" && change.Before != nil {
			return countOf(workload, 1, "spec", "replicas") > countOf(change.Before, 1, "spec", "replicas")
		}
		return strings.HasPrefix(pointer, "/spec/template") && strategy != "OnDelete"
	})
}

func countOf(object *unstructured.Unstructured, otherwise float64, path ...string) float64 {
	count, isSet, err := unstructured.NestedNumberAsFloat64(object.Object, path...)
	if !isSet || err != nil {
		return otherwise
	}
	return count
}
