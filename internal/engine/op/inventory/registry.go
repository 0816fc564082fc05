package inventory

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/sbom"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

const parallelRequests = 8

// askRegistry learns what a workload with no pod would get, and gives the catalog the manifests,
// without which an SBOM that has left its package cannot be joined.
func (f *facts) askRegistry(
	ctx context.Context, task *module.Task, client *kube.Client, request Request, uses []*use, catalog *sbom.Catalog,
) error {
	asking := map[string][]*use{}
	digestOf := digestFinder(uses)
	for _, u := range uses {
		if !f.isInRegistry(u.pulled) || (request.AddSBOMs == nil && digestOf(u) != "") {
			continue
		}
		name := u.pulled
		if u.reported != "" {
			name = parse(u.pulled).Name + "@" + u.reported
		}
		asking[name] = append(asking[name], u)
	}
	if len(asking) == 0 {
		return nil
	}
	// The answer is a help, and not worth the wait for a registry that is failing.
	request.Options.RequestRetries = new(0)
	registry := artifact.NewChecker(task,
		artifact.Target{Cluster: client.Zarf, Registry: f.state.RegistryInfo, Options: request.Options})
	defer registry.Close()
	var group errgroup.Group
	group.SetLimit(parallelRequests)
	for name, users := range asking {
		group.Go(func() error {
			digest, err := fetchInto(ctx, catalog, registry, name)
			for i := 0; digest != "" && i < len(users); i++ {
				users[i].expected = digest
			}
			return err
		})
	}
	return group.Wait()
}

// fetchInto also fetches an index's manifests.
func fetchInto(ctx context.Context, catalog *sbom.Catalog, registry *artifact.Checker, name string) (string, error) {
	digest, text, err := registry.FetchManifest(ctx, name)
	if digest == "" {
		return "", err
	}
	for _, child := range catalog.AddManifest(digest, text) {
		if _, err := fetchInto(ctx, catalog, registry, parse(name).Name+"@"+child); err != nil {
			return digest, err
		}
	}
	return digest, nil
}
