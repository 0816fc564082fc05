package registryprune

import (
	"context"
	"maps"

	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/plan"
	"github.com/zarf-ansible/zarf-ansible/modules/registryprune/internal/server"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/artifact"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/ledger"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/store"
)

// observe reads the cluster. The registry is asked only when the plan names what it needs from there.
func (r *prune) observe(ctx context.Context) (seen *plan.Facts, err error) {
	r.task.Progress.Step("finding the images in use")
	seen = &plan.Facts{}
	if seen.State, err = record.State(ctx, r.client.Zarf, r.task.Secrets); err != nil || seen.State == nil || !seen.State.RegistryInfo.IsConfigured() {
		return seen, err
	}
	if seen.IsZarfs() {
		if seen.Server, err = server.Observe(ctx, r.client); err != nil {
			return nil, err
		}
	}
	if seen.Unfinished, err = ledger.LoadUnfinished(ctx, r.client.Typed); err != nil {
		return nil, err
	}
	if seen.Packages, err = r.packages(ctx); err != nil {
		return nil, err
	}
	seen.Workloads, err = workloadImages(ctx, r.client.Typed)
	return seen, err
}

// packages joins each ledger to its package's record, either of which may be missing.
func (r *prune) packages(ctx context.Context) (all []plan.Package, _ error) {
	ledgers, err := ledger.List(ctx, r.client.Typed)
	if err != nil {
		return nil, err
	}
	records, err := record.List(ctx, r.client.Zarf)
	if err != nil {
		return nil, err
	}
	places := map[receipt.Subject]int{}
	for at, stored := range ledgers {
		if all = append(all, plan.Package{Ledger: stored}); !stored.Mirrored {
			places[stored.Subject()] = at
		}
	}
	for _, deployed := range records {
		subject := receipt.Subject{Package: deployed.Name, Namespace: deployed.NamespaceOverride}
		at, isKnown := places[subject]
		if !isKnown {
			at, all = len(all), append(all, plan.Package{Ledger: ledger.Of(subject)})
		}
		// After a killed deploy, the receipts hold the components that the record has lost.
		if all[at].Contents, err = (store.Store{Client: r.client, Subject: subject}).Load(ctx, nil); err != nil {
			return nil, err
		}
		all[at].Ledger.Learn(all[at].Contents)
	}
	return all, nil
}

// survey reads the repositories that the plan asks for.
func (r *prune) survey(ctx context.Context, seen *plan.Facts, asking *plan.Plan) (*plan.Facts, error) {
	r.task.Progress.Step("reading the registry")
	registry := r.registry(seen)
	defer registry.Close()
	paths := asking.Survey
	if seen.Whole = asking.SurveyAll; seen.Whole {
		var err error
		if paths, err = registry.Catalog(ctx); err != nil {
			return nil, err
		}
	}
	wanted := map[string][]string{}
	for _, path := range paths {
		if _, isRead := seen.Repositories[path]; !isRead {
			wanted[path] = asking.KnownDigests[path]
		}
	}
	found, err := registry.Survey(ctx, wanted)
	if err != nil {
		return nil, err
	}
	maps.Copy(found, seen.Repositories)
	seen.Repositories = found
	return seen, nil
}

func (r *prune) registry(seen *plan.Facts) *artifact.Checker {
	return artifact.NewChecker(r.task, artifact.Target{Cluster: r.client.Zarf, Registry: seen.State.RegistryInfo, Options: source.Options{
		PlainHTTP: r.params.PlainHTTP, InsecureSkipTLSVerify: r.params.InsecureSkipTLSVerify, CAFile: r.params.CAFile,
	}})
}
