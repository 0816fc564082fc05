package restore

import (
	"context"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// StayingCRD is left as it is, since the revision to return to lacks versions in which the cluster may store objects.
type StayingCRD struct {
	kube.Ref
	Versions []string
}

// asCRD returns nil for any other object.
func asCRD(object *unstructured.Unstructured) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if object == nil || object.GroupVersionKind().GroupKind() != apiextensionsv1.Kind("CustomResourceDefinition") ||
		runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, crd) != nil {
		return nil
	}
	return crd
}

func (r *Release) findStayingCRDs(ctx context.Context, client *kube.Client) error {
	for _, object := range r.Target.Objects {
		earlier := asCRD(object)
		if earlier == nil {
			continue
		}
		ref := kube.GuessRef(object, r.Namespace)
		live, err := client.Get(ctx, ref)
		if err != nil {
			return err
		}
		now := asCRD(live)
		if now == nil {
			continue
		}
		lacking := now.Status.StoredVersions
		for _, version := range earlier.Spec.Versions {
			lacking = slices.DeleteFunc(lacking, func(name string) bool { return name == version.Name })
		}
		if len(lacking) > 0 {
			r.Staying = append(r.Staying, StayingCRD{ref, lacking})
		}
	}
	return nil
}

func (r Release) stayingRefs() (refs []kube.Ref) {
	for _, crd := range r.Staying {
		refs = append(refs, crd.Ref)
	}
	return refs
}

// applied is what the rollback applies.
func (r Release) applied() *kube.Release {
	applied := objectsOnly(r.Target)
	applied.Objects = slices.DeleteFunc(slices.Clone(applied.Objects), func(object *unstructured.Unstructured) bool {
		return slices.Contains(r.stayingRefs(), kube.GuessRef(object, r.Namespace))
	})
	return applied
}

func (p *Plan) warnOfStayingCRDs(release Release) {
	for _, crd := range release.Staying {
		p.warn("%s stays as the later build left it, since the earlier one lacks version %s, in which the cluster "+
			"may store objects. The earlier build cannot be deployed anew until those are stored in a version that it "+
			"has, and the CRD's status.storedVersions says so", crd.Ref, strings.Join(crd.Versions, ", "))
	}
}

// withdraws reports whether the cluster stops serving a kind's version with this rollback.
func (r Release) withdraws(keepData bool) func(*unstructured.Unstructured) bool {
	var going []schema.GroupVersionKind
	for i := 0; r.From != nil && i < len(r.From.Objects); i++ {
		later := asCRD(r.From.Objects[i])
		if later == nil {
			continue
		}
		ref := kube.GuessRef(r.From.Objects[i], r.Namespace)
		earlier := asCRD(r.Target.Find(ref))
		if slices.Contains(r.stayingRefs(), ref) || (earlier == nil && keepData) {
			continue
		}
		going = append(going, slices.DeleteFunc(servedBy(later), func(kind schema.GroupVersionKind) bool {
			return slices.Contains(servedBy(earlier), kind)
		})...)
	}
	return func(object *unstructured.Unstructured) bool { return slices.Contains(going, object.GroupVersionKind()) }
}

func servedBy(crd *apiextensionsv1.CustomResourceDefinition) (kinds []schema.GroupVersionKind) {
	for i := 0; crd != nil && i < len(crd.Spec.Versions); i++ {
		if version := crd.Spec.Versions[i]; version.Served {
			kinds = append(kinds,
				schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind})
		}
	}
	return kinds
}

// orderRollbacks keeps the order of deployment, but puts a release that withdraws a version after those that use it:
// Helm cannot roll a release back unless the cluster serves every kind that it has now.
func (p *Plan) orderRollbacks(keepData bool) {
	p.after = map[kube.ReleaseName][]kube.ReleaseName{}
	for _, definer := range slices.Backward(slices.Clone(p.Rollbacks)) {
		isWithdrawn := definer.withdraws(keepData)
		at := slices.IndexFunc(p.Rollbacks, func(r Release) bool { return r.ReleaseName == definer.ReleaseName })
		p.Rollbacks = slices.Delete(p.Rollbacks, at, at+1)
		for i, user := range p.Rollbacks {
			if user.From != nil && slices.ContainsFunc(user.From.Objects, isWithdrawn) {
				p.after[definer.ReleaseName] = append(p.after[definer.ReleaseName], user.ReleaseName)
				at = max(at, i+1)
			}
		}
		p.Rollbacks = slices.Insert(p.Rollbacks, at, definer)
	}
}
