package membership

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// Observe reads every stack and every record of zarf's, and the releases of the packages that the
// named stack has dropped.
func Observe(ctx context.Context, client *kube.Client, name string, listing Listing) (Snapshot, error) {
	seen := Snapshot{Own: Stack{Name: name}, Deployed: map[ID]Deployment{}}
	stacks, err := loadStacks(ctx, client.Typed)
	if err != nil {
		return seen, err
	}
	for _, stack := range stacks {
		if stack.Name == name {
			seen.Own = stack
		} else {
			seen.Others = append(seen.Others, stack)
		}
	}
	records, err := record.List(ctx, client.Zarf)
	if err != nil {
		return seen, err
	}
	secrets, err := client.ListMetadata(ctx,
		corev1.SchemeGroupVersion.WithResource("secrets"), namespace, state.ZarfPackageInfoLabel)
	if err != nil {
		return seen, err
	}
	uids, created := map[string]string{}, map[string]time.Time{}
	for _, secret := range secrets {
		uids[secret.Name] = string(secret.UID)
		created[secret.Name] = secret.CreationTimestamp.Time
	}
	slices.SortStableFunc(records, func(a, b state.DeployedPackage) int {
		return created[a.GetSecretName()].Compare(created[b.GetSecretName()])
	})
	for _, deployed := range records {
		id := ID{deployed.Name, deployed.NamespaceOverride}
		annotations := deployed.Data.Metadata.Annotations
		found := Deployment{
			Bundle:  Bundle{annotations[source.BundleNameAnnotation], annotations[source.BundleVersionAnnotation]},
			Version: deployed.Data.Metadata.Version, Init: deployed.Data.IsInitConfig(),
			Stamp: uids[deployed.GetSecretName()] + "/" + deployed.Digest,
			Unfinished: slices.ContainsFunc(deployed.DeployedComponents, func(c state.DeployedComponent) bool {
				return c.Status != "" && c.Status != state.ComponentStatusSucceeded
			}),
		}
		seen.Own.inherit(id, found, listing)
		if seen.Own.Member(id).Owned && !listing.Has(id) && !listing.Partial {
			if found.Holds, err = holdingsOf(ctx, client, deployed); err != nil {
				return seen, err
			}
		}
		seen.Deployed[id] = found
	}
	return seen, nil
}

func holdingsOf(ctx context.Context, client *kube.Client, deployed state.DeployedPackage) (judge.Facts, error) {
	var objects []*unstructured.Unstructured
	for _, component := range deployed.DeployedComponents {
		for _, chart := range component.InstalledCharts {
			release, err := client.BaseRelease(ctx, kube.RecordedName(chart))
			if err != nil {
				return judge.Facts{}, err
			} else if release == nil {
				continue
			}
			for _, object := range slices.Concat(release.Objects, release.CRDs) {
				object.SetNamespace(cmp.Or(object.GetNamespace(), release.Namespace))
				objects = append(objects, object)
			}
		}
	}
	return prerequisite.FactsOf(objects), nil
}
