package membership

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/zarf-dev/zarf/src/pkg/state"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/source"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// Observer reads a cluster for one stack. It reads none of zarf's records again until one has changed, and no
// package's releases until its record has, since a prune asks before each removal.
type Observer struct {
	Name string

	mutex   sync.Mutex
	records []state.DeployedPackage
	// versions holds the resource version at which each record's Secret was read, and holdings what it led to.
	versions map[string]string
	holdings map[string]judge.Facts
}

// Observe reads every stack and every record of zarf's, and the releases of the packages that the stack has dropped.
func (o *Observer) Observe(ctx context.Context, client *kube.Client, listing Listing) (Snapshot, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	seen := Snapshot{Own: Stack{Name: o.Name}, Deployed: map[ID]Deployment{}}
	stacks, err := loadStacks(ctx, client.Typed)
	if err != nil {
		return seen, err
	}
	for _, stack := range stacks {
		if stack.Name == o.Name {
			seen.Own = stack
		} else {
			seen.Others = append(seen.Others, stack)
		}
	}
	secrets, err := o.readRecords(ctx, client)
	if err != nil {
		return seen, err
	}
	for _, deployed := range o.records {
		uid := string(secrets[deployed.GetSecretName()].UID)
		id := ID{deployed.Name, deployed.NamespaceOverride}
		annotations := deployed.Data.Metadata.Annotations
		found := Deployment{
			Bundle:  Bundle{annotations[source.BundleNameAnnotation], annotations[source.BundleVersionAnnotation]},
			Version: deployed.Data.Metadata.Version, Init: deployed.Data.IsInitConfig(),
			Record: uid, Stamp: uid + "/" + deployed.Digest,
			Unfinished: slices.ContainsFunc(deployed.DeployedComponents, func(c state.DeployedComponent) bool {
				return c.Status != "" && c.Status != state.ComponentStatusSucceeded
			}),
		}
		seen.Own.inherit(id, found, listing)
		if seen.Own.Member(id).Owned && !listing.Has(id) && !listing.Partial {
			if found.Holds, err = o.holdingsOf(ctx, client, deployed); err != nil {
				return seen, err
			}
		}
		seen.Deployed[id] = found
	}
	return seen, nil
}

// readRecords brings the records up to date, oldest first, and returns the metadata of their Secrets by name.
func (o *Observer) readRecords(ctx context.Context, client *kube.Client) (map[string]metav1.ObjectMeta, error) {
	listed, err := client.ListMetadata(ctx,
		corev1.SchemeGroupVersion.WithResource("secrets"), namespace, state.ZarfPackageInfoLabel)
	if err != nil {
		return nil, err
	}
	secrets, versions, isStale := map[string]metav1.ObjectMeta{}, map[string]string{}, false
	for _, secret := range listed {
		secrets[secret.Name] = secret.ObjectMeta
		versions[secret.Name] = secret.ResourceVersion
		if o.versions[secret.Name] != secret.ResourceVersion {
			isStale = true
			delete(o.holdings, secret.Name)
		}
	}
	if isStale {
		records, err := record.List(ctx, client.Zarf)
		if err != nil {
			return nil, err
		}
		o.records = records
	}
	o.versions = versions
	o.records = slices.DeleteFunc(o.records, func(deployed state.DeployedPackage) bool {
		return versions[deployed.GetSecretName()] == ""
	})
	slices.SortStableFunc(o.records, func(a, b state.DeployedPackage) int {
		first, second := secrets[a.GetSecretName()], secrets[b.GetSecretName()]
		return first.CreationTimestamp.Compare(second.CreationTimestamp.Time)
	})
	return secrets, nil
}

func (o *Observer) holdingsOf(
	ctx context.Context, client *kube.Client, deployed state.DeployedPackage,
) (judge.Facts, error) {
	if known, isKnown := o.holdings[deployed.GetSecretName()]; isKnown {
		return known, nil
	}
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
	if o.holdings == nil {
		o.holdings = map[string]judge.Facts{}
	}
	o.holdings[deployed.GetSecretName()] = prerequisite.FactsOf(objects)
	return o.holdings[deployed.GetSecretName()], nil
}
