package info

import (
	"context"

	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/observe"
	"github.com/zarf-ansible/zarf-ansible/modules/info/internal/versions"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var clusterInfoSpec = module.Spec{
	Name:  "zarf_cluster_info",
	Short: "Read a cluster's version, CRDs, storage classes and workloads",
	Description: "Reads what prerequisites are judged against. " +
		"It changes nothing, runs in check mode, and needs no init.",
	Examples: `
- name: Read the cluster
  airgap.zarf.zarf_cluster_info:
    kubeconfig: /etc/rancher/rke2/rke2.yaml
  register: cluster

- name: Insist on a default StorageClass
  ansible.builtin.assert:
    that: cluster.default_storage_class != ""
`,
}

type clusterInfoResult struct {
	KubernetesVersion   string               `json:"kubernetes_version" doc:"The API server's version as it reports it, such as v1.31.2+k3s1."`
	KubernetesSemver    string               `json:"kubernetes_semver" doc:"The three numbers of that version."`
	CRDs                []string             `json:"crds" doc:"The names of the CustomResourceDefinitions, sorted."`
	StorageClasses      []judge.StorageClass `json:"storage_classes" doc:"The StorageClasses, by name."`
	DefaultStorageClass string               `json:"default_storage_class" doc:"The name of the first default StorageClass, or empty."`
	Deployments         []judge.Workload     `json:"deployments" doc:"The Deployments of all namespaces."`
	StatefulSets        []judge.Workload     `json:"statefulsets" doc:"The StatefulSets of all namespaces."`
	Query               string               `json:"query,omitempty" doc:"On failure, what could not be read: version, crds, storage_classes, deployments or statefulsets."`
}

func clusterInfo(ctx context.Context, task *module.Task, _ *noParams, result *clusterInfoResult) error {
	result.Query = "version"
	cluster, err := observe.Connect(task)
	if err != nil {
		return err
	}
	if result.KubernetesVersion, err = cluster.Version(); err != nil {
		return err
	}
	result.KubernetesSemver = versions.Release(result.KubernetesVersion)

	result.Query = "crds"
	if result.CRDs, err = cluster.CRDNames(ctx); err != nil {
		return err
	}
	result.Query = "storage_classes"
	if result.StorageClasses, err = cluster.StorageClasses(ctx); err != nil {
		return err
	}
	result.DefaultStorageClass = judge.DefaultClass(result.StorageClasses)

	result.Query = "deployments"
	if result.Deployments, err = cluster.Deployments(ctx, ""); err != nil {
		return err
	}
	result.Query = "statefulsets"
	if result.StatefulSets, err = cluster.StatefulSets(ctx, ""); err != nil {
		return err
	}
	result.Query, task.Msg = "", "Kubernetes "+result.KubernetesVersion
	return nil
}
