package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// The cluster may accept each of a release's objects alone, and still refuse them together.

// lastOfEach keeps the last version of an object that a release holds twice, as Helm applies that last.
func lastOfEach(targets []target) (distinct []target, repeated []kube.Ref) {
	last := map[kube.Ref]int{}
	for i, t := range targets {
		last[t.ref] = i
	}
	for i, t := range targets {
		if t.ref.Name == "" || last[t.ref] == i {
			distinct = append(distinct, t)
		} else if !slices.Contains(repeated, t.ref) {
			repeated = append(repeated, t.ref)
		}
	}
	return distinct, repeated
}

func (r *Report) refuseRepeated(repeated []kube.Ref) {
	for _, ref := range repeated {
		r.refuse("one release holds %s twice, and Helm cannot create it twice on the client side. "+
			"Take one of the two out of the package.", ref)
	}
}

// rejectTogether goes through the objects that the release changes, in the order in which Helm applies them.
func (p *prediction) rejectTogether(ctx context.Context, report *Report, targets []target) error {
	actions := map[kube.Ref]Action{}
	for _, change := range report.Changes {
		actions[change.Ref] = change.Action
	}
	for _, rejected := range p.rejections {
		delete(actions, rejected.ref)
	}
	for _, t := range targets {
		if actions[t.ref] == "" {
			continue
		}
		if taken := p.claimAddresses(t.ref, t.manifest); taken != "" {
			p.rejectAs(t, metav1.StatusReasonInvalid, taken)
		}
		if actions[t.ref] != Create || t.resource == nil {
			continue
		}
		exceeded, err := p.charge(ctx, t)
		if err != nil {
			return err
		}
		if exceeded != "" {
			p.rejectAs(t, metav1.StatusReasonForbidden, exceeded)
		}
	}
	return nil
}

// rejectAs gives the answer that the server will, so that it is weighed as one of a dry run.
func (p *prediction) rejectAs(t target, reason metav1.StatusReason, message string) {
	answer := &apierrors.StatusError{ErrStatus: metav1.Status{Reason: reason, Message: message}}
	p.reject(rejection{target: t, refusal: answer, isForeseen: true})
}

// claimAddresses notes the node ports and addresses that a Service asks for, and says if an earlier one did too.
func (c *Checker) claimAddresses(ref kube.Ref, service *unstructured.Unstructured) (taken string) {
	if groupKind(ref) != "Service" {
		return ""
	}
	ports := []any{valueAt(service.Object, "/spec/healthCheckNodePort")}
	listed, _ := valueAt(service.Object, "/spec/ports").([]any)
	for _, port := range listed {
		ports = append(ports, valueAt(port, "/nodePort"))
	}
	var claims []string
	for _, port := range ports {
		if port != nil && port != int64(0) {
			claims = append(claims, fmt.Sprint("node port ", port))
		}
	}
	if address := valueAt(service.Object, "/spec/clusterIP"); !isBlank(address) && address != corev1.ClusterIPNone {
		claims = append(claims, fmt.Sprint("cluster IP ", address))
	}
	if c.addresses == nil {
		c.addresses = map[string]kube.Ref{}
	}
	for _, claim := range claims {
		if holder, isHeld := c.addresses[claim]; isHeld && holder != ref {
			return fmt.Sprintf("its %s is already allocated to %s, which deploys before it", claim, holder)
		}
		c.addresses[claim] = ref
	}
	return ""
}

// charge counts a new object against the quotas of its namespace, and says if it is the first to exceed one.
// A quota that this user may not list is left to the dry runs.
func (c *Checker) charge(ctx context.Context, t target) (exceeded string, _ error) {
	if t.ref.Namespace == "" {
		return "", nil
	}
	quotas, isRead := c.quotas[t.ref.Namespace]
	if !isRead {
		list, err := c.Client.Typed.CoreV1().ResourceQuotas(t.ref.Namespace).List(ctx, metav1.ListOptions{})
		if err != nil && !kube.Denied(err) {
			return "", fmt.Errorf("listing the quotas of namespace %s: %w", t.ref.Namespace, err)
		}
		if err == nil {
			quotas = list.Items
		}
		if c.quotas == nil {
			c.quotas = map[string][]corev1.ResourceQuota{}
		}
		c.quotas[t.ref.Namespace] = quotas
	}
	if len(quotas) == 0 {
		return "", nil
	}
	kind := t.manifest.GroupVersionKind()
	mapping, err := c.Client.Mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return "", err
	}
	return chargeQuotas(quotas, usageOf(mapping.Resource.GroupResource(), t.manifest)), nil
}

// chargeQuotas passes over the quotas with a scope, which are for pods.
func chargeQuotas(quotas []corev1.ResourceQuota, usage corev1.ResourceList) (exceeded string) {
	for _, quota := range quotas {
		if len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Status.Hard)) {
			limit := quota.Status.Hard[name]
			used, isCounted := quota.Status.Used[name]
			if !isCounted || used.Cmp(limit) > 0 {
				continue
			}
			used.Add(usage[name])
			quota.Status.Used[name] = used
			if used.Cmp(limit) > 0 {
				exceeded = fmt.Sprintf("with the objects before it, it exceeds the quota %s, which limits %s to %s",
					quota.Name, name, &limit)
			}
		}
	}
	return exceeded
}

// usageOf leaves out what pods use, since a workload's are made later.
func usageOf(plural schema.GroupResource, object *unstructured.Unstructured) corev1.ResourceList {
	one := *resource.NewQuantity(1, resource.DecimalSI)
	usage := corev1.ResourceList{corev1.ResourceName("count/" + plural.String()): one}
	if plural.Group != "" {
		return usage
	}
	usage[corev1.ResourceName(plural.Resource)] = one
	if valueAt(object.Object, "/spec/type") == string(corev1.ServiceTypeLoadBalancer) {
		usage[corev1.ResourceServicesLoadBalancers] = one
	}
	if size, isClaim := quantityOf(valueAt(object.Object, "/spec/resources/requests/storage")); isClaim {
		usage[corev1.ResourceRequestsStorage] = size
		if class, isNamed := valueAt(object.Object, "/spec/storageClassName").(string); isNamed {
			prefix := corev1.ResourceName(class + ".storageclass.storage.k8s.io/")
			usage[prefix+corev1.ResourceRequestsStorage] = size
			usage[prefix+corev1.ResourcePersistentVolumeClaims] = one
		}
	}
	return usage
}

// hookNamespace judges a hook in a namespace of its own. zarf creates only those of the release's other objects.
func (p *prediction) hookNamespace(ctx context.Context, report *Report, t target) error {
	namespace := kube.Ref{Kind: "Namespace", Name: t.ref.Namespace}
	isIt := func(object *unstructured.Unstructured) bool { return namespace.Names(object, "") }
	if p.Client == nil || namespace.Name == "" || namespace.Name == t.release.Namespace || holdsMarker(t.manifest) ||
		slices.ContainsFunc(slices.Concat(t.release.Namespaces, t.release.Hooks), isIt) ||
		slices.ContainsFunc(p.predicted, func(change Change) bool { return change.Ref == namespace }) {
		return nil
	}
	live, err := p.Client.Get(ctx, namespace)
	if kube.Denied(err) {
		return nil
	}
	if live != nil || err != nil {
		return err
	}
	const missing = "the hook %s needs a namespace that does not exist, and zarf creates none for a hook"
	if p.isCertain {
		report.refuse(missing+". Add that Namespace to the package.", t.ref)
	} else {
		report.warn(missing+". Unless an earlier task or action creates it, the deploy will fail.", t.ref)
	}
	return nil
}
