package inventory

import (
	"context"
	"slices"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/workloads"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/zarfstate"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/imagelist"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// facts are what a cluster says of its images.
type facts struct {
	workloads []workloads.Workload
	// namespaces has the labels of each.
	namespaces map[string]map[string]string
	// state is nil, and address empty, if zarf has not initialised the cluster.
	state   *state.State
	address string

	deployed []Package
	// brought is by the path of the repository.
	brought map[string][]brought
	// differentials names the deployed packages that leave images to a base.
	differentials []string
}

// brought is an image that a package names.
type brought struct {
	imagelist.Image
	by string
	// isCurrent says that the version which is deployed needs it, and not only an earlier one.
	isCurrent bool
}

func observe(ctx context.Context, task *module.Task, client *kube.Client) (_ *facts, err error) {
	seen := &facts{namespaces: map[string]map[string]string{}}
	if seen.workloads, err = workloads.List(ctx, client.Typed); err != nil {
		return nil, err
	}
	namespaces, err := client.ListMetadata(ctx, corev1.SchemeGroupVersion.WithResource("namespaces"), "", "")
	if err != nil {
		return nil, err
	}
	for _, namespace := range namespaces {
		seen.namespaces[namespace.Name] = namespace.Labels
	}
	if seen.state, err = zarfstate.Load(ctx, client.Zarf, task.Secrets); err != nil {
		return nil, err
	}
	if seen.state != nil {
		seen.address = seen.state.RegistryInfo.Address
	}
	lists, err := imagelist.All(ctx, client.Typed)
	if err != nil {
		return nil, err
	}
	records, err := record.List(ctx, client.Zarf)
	seen.addPackages(lists, records)
	return seen, err
}

// addPackages joins each list of images to its package's record, either of which may be missing.
func (f *facts) addPackages(lists []*imagelist.List, records []state.DeployedPackage) {
	f.brought = map[string][]brought{}
	current := map[*imagelist.List][]string{}
	for _, deployed := range records {
		subject := receipt.Subject{Package: deployed.Name, Namespace: deployed.NamespaceOverride}
		at := slices.IndexFunc(lists, func(l *imagelist.List) bool { return !l.Mirrored && l.Subject() == subject })
		if at < 0 {
			at = len(lists)
			lists = append(lists, imagelist.Of(subject))
		}
		lists[at].Learn(store.Contents{Record: &deployed, Receipts: &receipt.Set{}})
		current[lists[at]] = withBases(lists[at], deployed.Data.Metadata.Version)
		f.deployed = append(f.deployed, Package{deployed.Name, subject.Namespace, deployed.Data.Metadata.Version})
		if deployed.Data.Build.Differential {
			f.differentials = append(f.differentials, deployed.Name)
		}
		// A list has only what was pushed.
		if deployed.PackageConnectivity == state.PackageConnectivityConnected {
			f.addImages(deployed.Name, imagelist.Recorded(&deployed), true)
		}
	}
	for _, list := range lists {
		for _, version := range list.Versions {
			f.addImages(list.Package, version.Images, slices.Contains(current[list], version.Version))
		}
	}
}

func (f *facts) addImages(by string, images []imagelist.Image, isCurrent bool) {
	for _, image := range images {
		f.brought[image.Repository] = append(f.brought[image.Repository],
			brought{Image: image, by: by, isCurrent: isCurrent && !image.Replaced})
	}
}

// withBases lists a version, and those to which it leaves images.
func withBases(list *imagelist.List, deployed string) []string {
	versions := []string{deployed}
	for i := 0; i < len(versions); i++ {
		for _, version := range list.Versions {
			if version.Version == versions[i] && version.Base != "" && !slices.Contains(versions, version.Base) {
				versions = append(versions, version.Base)
			}
		}
	}
	return versions
}
