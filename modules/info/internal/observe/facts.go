package observe

import (
	"context"
	"slices"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// Facts reads only what the requirements ask about, so that a task needs no other permission,
// and calls connect only if they ask about anything.
func Facts(
	ctx context.Context, connect func() (Cluster, error), requires document.Requires, options judge.Options,
) (judge.Facts, error) {
	var facts judge.Facts
	namespaces := options.Namespaces.Concerned(requires)
	for _, query := range []struct {
		needed bool
		read   func(Cluster) error
	}{
		{requires.Kubernetes != nil, func(c Cluster) (err error) {
			facts.KubernetesVersion, err = c.Version()
			return err
		}},
		{len(namespaces) > 0, func(c Cluster) (err error) {
			facts.Workloads, err = c.workloads(ctx, namespaces)
			return err
		}},
		{len(requires.CRDs) > 0, func(c Cluster) (err error) {
			facts.CRDs, err = c.CRDs(ctx, requires.CRDs)
			return err
		}},
		{requires.Storage.DefaultClass || len(requires.Storage.Classes) > 0, func(c Cluster) (err error) {
			facts.StorageClasses, err = c.StorageClasses(ctx)
			return err
		}},
		{len(requires.Packages) > 0 && !options.SkipPackages, func(c Cluster) (err error) {
			facts.Packages, err = c.Packages(ctx)
			return err
		}},
	} {
		if !query.needed {
			continue
		}
		cluster, err := connect()
		if err == nil {
			err = query.read(cluster)
		}
		if err != nil {
			return judge.Facts{}, err
		}
	}
	return facts, nil
}

func (c Cluster) workloads(ctx context.Context, namespaces []string) ([]judge.Workload, error) {
	var workloads []judge.Workload
	for _, namespace := range namespaces {
		deployments, err := c.Deployments(ctx, namespace)
		if err != nil {
			return nil, err
		}
		statefulSets, err := c.StatefulSets(ctx, namespace)
		if err != nil {
			return nil, err
		}
		workloads = slices.Concat(workloads, deployments, statefulSets)
	}
	return workloads, nil
}
