package prerequisite

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/order"
)

// Supplied is what the earlier items of a preview will have done to the cluster. A real run has none.
type Supplied struct {
	// Packages will be deployed, each in place of every record of its name.
	Packages []order.Deployed
	// Removed names the packages that will be removed. One that is also in Packages is deployed again.
	Removed []string
	// Objects will be created or changed. CRDs, StorageClasses and workloads count as ready.
	// A workload needs its namespace.
	Objects []*unstructured.Unstructured
	// CRDs are those that the items' documents provide.
	CRDs []string
	// Opaque says that an item will do more than can be foreseen, so that a missing controller, CRD, engine or
	// StorageClass is only a warning.
	Opaque bool
	// NewCluster says that an item may create the cluster, so that nothing is judged if there is none to reach.
	NewCluster bool
}

func (s Supplied) judge(requires document.Requires, facts judge.Facts, options judge.Options) judge.Verdict {
	facts = s.addTo(facts)
	verdict := judge.Judge(requires, facts, options)
	if !s.Opaque {
		return verdict
	}
	certain := judge.Judge(document.Requires{Kubernetes: requires.Kubernetes, Packages: requires.Packages},
		facts, options).Unmet
	for _, sentence := range verdict.Unmet {
		if !slices.Contains(certain, sentence) {
			sentence += "; an earlier package may change that, in a way that check mode cannot foresee"
			verdict.Skipped = append(verdict.Skipped, sentence)
			verdict.Unjudgeable = append(verdict.Unjudgeable, sentence)
		}
	}
	verdict.Unmet = certain
	return verdict
}

// FactsOf finds the CRDs, StorageClasses and workloads among some objects. A workload needs its namespace.
func FactsOf(objects []*unstructured.Unstructured) judge.Facts {
	return Supplied{Objects: objects}.addTo(judge.Facts{})
}

// addTo returns the facts as they will be, and leaves its argument as it was.
func (s Supplied) addTo(facts judge.Facts) judge.Facts {
	facts.Packages = without(facts.Packages, func(record judge.Package) bool {
		return slices.Contains(s.Removed, record.Name)
	})
	for _, next := range s.Packages {
		others := without(facts.Packages, func(record judge.Package) bool { return record.Name == next.Name })
		facts.Packages = slices.Concat(others, []judge.Package{{Name: next.Name, Version: next.Version}})
	}
	crds := map[string]bool{}
	maps.Copy(crds, facts.CRDs)
	facts.CRDs = crds
	for _, name := range s.CRDs {
		crds[name] = true
	}
	for _, object := range s.Objects {
		switch object.GroupVersionKind().GroupKind().String() {
		case "CustomResourceDefinition.apiextensions.k8s.io":
			crds[object.GetName()] = true
		case "StorageClass.storage.k8s.io":
			others := without(facts.StorageClasses, func(class judge.StorageClass) bool {
				return class.Name == object.GetName()
			})
			facts.StorageClasses = slices.Concat(others, []judge.StorageClass{
				{Name: object.GetName(), Default: observe.IsDefaultClass(object.GetAnnotations())},
			})
		case "Deployment.apps", "StatefulSet.apps":
			facts.Workloads = withWorkload(facts.Workloads, object)
		}
	}
	return facts
}

func withWorkload(workloads []judge.Workload, object *unstructured.Unstructured) []judge.Workload {
	same := func(other judge.Workload) bool {
		return other.Kind == object.GetKind() &&
			other.Namespace == object.GetNamespace() && other.Name == object.GetName()
	}
	replicas := int32(1)
	given, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "replicas")
	switch number := given.(type) {
	case int:
		replicas = int32(number)
	case int64:
		replicas = int32(number)
	case float64:
		replicas = int32(number)
	default: // The count is left to an autoscaler.
		if at := slices.IndexFunc(workloads, same); at >= 0 {
			replicas = max(replicas, int32(workloads[at].Available))
		}
	}
	meta := metav1.ObjectMeta{Name: object.GetName(), Namespace: object.GetNamespace(), Labels: object.GetLabels()}
	return append(without(workloads, same), observe.Workload(object.GetKind(), meta, replicas, replicas))
}

func without[T any](items []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}
