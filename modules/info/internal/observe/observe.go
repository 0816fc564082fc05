// Package observe reads a cluster. It never writes, and needs no init.
package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// requestTimeout keeps a server that accepts connections and never answers from hanging the play.
const requestTimeout = 2 * time.Minute

var crdResource = schema.GroupVersionResource{
	Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions",
}

// Cluster is a task's cluster.
type Cluster struct {
	*kube.Client
}

// Connect prepares the connection. It sends no request.
func Connect(task *module.Task) (Cluster, error) {
	config, err := task.RESTConfig()
	if err != nil {
		return Cluster{}, err
	}
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	client, err := kube.New(config)
	return Cluster{client}, err
}

func failure(what string, err error) error {
	return fmt.Errorf("cannot read %s: %w", what, kube.Explain(err))
}

// Version returns the API server's version as it reports it.
func (c Cluster) Version() (string, error) {
	version, err := c.Typed.Discovery().ServerVersion()
	if err != nil {
		return "", failure("the Kubernetes version", err)
	}
	return version.GitVersion, nil
}

// CRDNames lists every definition, without fetching their schemas.
func (c Cluster) CRDNames(ctx context.Context) ([]string, error) {
	client, err := metadata.NewForConfig(c.Config)
	if err != nil {
		return nil, failure("the CRDs", err)
	}
	list, err := client.Resource(crdResource).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, failure("the CRDs", err)
	}
	names := make([]string, len(list.Items))
	for i, item := range list.Items {
		names[i] = item.Name
	}
	slices.Sort(names)
	return names, nil
}

// CRDs says, of those named that exist, whether each is established and not on its way out.
func (c Cluster) CRDs(ctx context.Context, names []string) (map[string]bool, error) {
	found := map[string]bool{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		crd, err := c.Dynamic.Resource(crdResource).Get(ctx, name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, failure("the CRD "+name, err)
		}
		found[name] = crd.GetDeletionTimestamp() == nil && established(crd)
	}
	return found, nil
}

func established(crd *unstructured.Unstructured) bool {
	status, _ := crd.Object["status"].(map[string]any)
	conditions, _ := status["conditions"].([]any)
	return slices.ContainsFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == "Established" && condition["status"] == "True"
	})
}

// StorageClasses lists the classes by name.
func (c Cluster) StorageClasses(ctx context.Context) ([]judge.StorageClass, error) {
	list, err := c.Typed.StorageV1().StorageClasses().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, failure("the StorageClasses", err)
	}
	var classes []judge.StorageClass
	for _, class := range list.Items {
		classes = append(classes, judge.StorageClass{
			Name: class.Name, Provisioner: class.Provisioner, Default: IsDefaultClass(class.Annotations),
		})
	}
	slices.SortFunc(classes, func(a, b judge.StorageClass) int { return cmp.Compare(a.Name, b.Name) })
	return classes, nil
}

// IsDefaultClass reports whether a StorageClass with these annotations is a default.
func IsDefaultClass(annotations map[string]string) bool {
	return annotations["storageclass.kubernetes.io/is-default-class"] == "true" ||
		annotations["storageclass.beta.kubernetes.io/is-default-class"] == "true"
}

// Deployments lists those of a namespace, or of all if it is empty.
func (c Cluster) Deployments(ctx context.Context, namespace string) ([]judge.Workload, error) {
	list, err := c.Typed.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, failure("the Deployments", err)
	}
	var workloads []judge.Workload
	for _, item := range list.Items {
		workloads = append(workloads,
			Workload(document.Deployment, item.ObjectMeta, item.Status.AvailableReplicas, item.Status.ReadyReplicas))
	}
	return sorted(workloads), nil
}

// StatefulSets lists those of a namespace, or of all if it is empty.
func (c Cluster) StatefulSets(ctx context.Context, namespace string) ([]judge.Workload, error) {
	list, err := c.Typed.AppsV1().StatefulSets(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, failure("the StatefulSets", err)
	}
	var workloads []judge.Workload
	for _, item := range list.Items {
		workloads = append(workloads,
			Workload(document.StatefulSet, item.ObjectMeta, item.Status.AvailableReplicas, item.Status.ReadyReplicas))
	}
	return sorted(workloads), nil
}

// Workload describes a Deployment or a StatefulSet with that many replicas.
func Workload(kind string, object metav1.ObjectMeta, available, ready int32) judge.Workload {
	return judge.Workload{
		Kind: kind, Name: object.Name, Namespace: object.Namespace, Available: int(available), Ready: int(ready),
		Version: object.Labels[judge.VersionLabel], PartOf: object.Labels["app.kubernetes.io/part-of"],
	}
}

func sorted(workloads []judge.Workload) []judge.Workload {
	slices.SortFunc(workloads, func(a, b judge.Workload) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return workloads
}

// Packages lists zarf's records of deployed packages by name.
func (c Cluster) Packages(ctx context.Context) ([]judge.Package, error) {
	records, err := record.List(ctx, c.Zarf)
	if err != nil {
		return nil, failure("zarf's records of deployed packages", err)
	}
	packages := make([]judge.Package, len(records))
	for i, deployed := range records {
		packages[i] = judge.Package{
			Name: deployed.Name, NamespaceOverride: deployed.NamespaceOverride, Version: deployed.Data.Metadata.Version,
			Connectivity: string(deployed.GetPackageConnectivity()),
		}
		for _, component := range deployed.DeployedComponents {
			packages[i].Components = append(packages[i].Components, component.Name)
			// Older releases of zarf record no status.
			if component.Status != "" && component.Status != state.ComponentStatusSucceeded {
				packages[i].Unfinished = append(packages[i].Unfinished, component.Name)
			}
		}
	}
	slices.SortFunc(packages, func(a, b judge.Package) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.NamespaceOverride, b.NamespaceOverride))
	})
	return packages, nil
}
