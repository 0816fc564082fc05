package remove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/receipt"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/record"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/render"
	"github.com/zarf-ansible/zarf-ansible/shared/kubeconfig"
)

// situation is what the cluster and the host say of the package, at one moment.
type situation struct {
	inventory
	// client is nil if the removal does without a cluster.
	client *kube.Client
	// record is zarf's, with every phase in it, or nil.
	record *state.DeployedPackage
	// ledgers are the host's, and then the cluster's if there is one.
	ledgers []ledger
}

// ledger is a book of receipts, and where it is kept.
type ledger struct {
	*receipt.Book
	store receipt.Store
}

func (s *situation) mainLedger() ledger { return s.ledgers[len(s.ledgers)-1] }

func (s *situation) open(ctx context.Context, store receipt.Store) error {
	book, err := store.Load(ctx)
	s.ledgers = append(s.ledgers, ledger{book, store})
	return err
}

func (r *removal) observe(ctx context.Context) (*situation, error) {
	s := &situation{inventory: inventory{name: r.subject.Package, fromSource: r.pkg != nil}}
	if err := s.open(ctx, receipt.OnHost(r.task.Env, r.subject)); err != nil {
		return nil, err
	}
	var packaged []v1alpha1.ZarfComponent
	if r.pkg != nil {
		overridden, err := render.WithNamespace(r.pkg.Definition, r.subject.Namespace)
		if err != nil {
			return nil, err
		}
		packaged = overridden.Components
	}
	if err := r.observeCluster(ctx, s); err != nil && !r.canDoWithout(s, err) {
		return nil, err
	} else if err != nil && !r.clusterFree() && len(s.mainLedger().Receipts) == 0 {
		// It is no error, since a component such as k3s takes its cluster and kubeconfig with it.
		r.task.Warn("only this host was asked, and %s may be recorded in a cluster: %v", r.subject.Package, err)
	}
	if err := r.list(s, packaged); err != nil {
		return nil, err
	}
	for i := 0; i < len(s.components) && s.client != nil; i++ {
		if err := r.findReleases(ctx, s, &s.components[i]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (r *removal) clusterFree() bool {
	return r.pkg != nil && !slices.ContainsFunc(r.pkg.Definition.Components, v1alpha1.ZarfComponent.RequiresCluster)
}

func (r *removal) observeCluster(ctx context.Context, s *situation) error {
	config, err := r.task.RESTConfig()
	if err != nil && r.clusterFree() && !r.task.NamesCluster() {
		return fmt.Errorf("%w: %w", kubeconfig.ErrNotFound, err) // The host's kubeconfig is none of this package's concern.
	} else if err != nil {
		return err
	}
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	stored, err := record.Load(ctx, client.Zarf, r.subject)
	if err != nil {
		return err
	}
	// Removal actions can print the state's credentials, and objects can hold them.
	if _, err := record.State(ctx, client.Zarf, r.task.Secrets); err != nil {
		return err
	}
	if stored == nil && r.clusterFree() {
		// Given the package itself, zarf would delete the record of this name that has no namespace override.
		if namesake, err := record.Load(ctx, client.Zarf, receipt.Subject{Package: r.subject.Package}); namesake == nil {
			return err
		}
	}
	s.client, s.record = client, stored
	return s.open(ctx, receipt.InCluster(client.Typed, r.subject))
}

// canDoWithout says that there is no cluster to ask, and that what the task selects is the host's alone.
func (r *removal) canDoWithout(s *situation, err error) bool {
	switch {
	case s.client != nil:
		return false
	case r.clusterFree():
		return errors.Is(err, kubeconfig.ErrNotFound) || kube.Unreachable(err) || kube.Denied(err)
	case !errors.Is(err, kubeconfig.ErrNotFound):
		return false
	case r.pkg == nil:
		return len(s.mainLedger().Receipts) > 0
	}
	var packaged inventory
	for _, definition := range r.pkg.Definition.Components {
		packaged.components = append(packaged.components, component{ZarfComponent: definition})
	}
	selected, err := selection(packaged, r.params.Components, false)
	return err == nil && !slices.ContainsFunc(packaged.components, func(c component) bool { return selected[c.Name] && c.RequiresCluster() })
}

// list gathers the components that the package, the record or a receipt knows of.
func (r *removal) list(s *situation, packaged []v1alpha1.ZarfComponent) (err error) {
	definitions := slices.Clone(packaged)
	if s.record != nil {
		definitions = append(definitions, s.record.Data.Components...)
	}
	if s.record, err = record.Mended(s.record, s.mainLedger().Book, namesOf(packaged)); err != nil {
		return err
	}
	if s.hasRecord = s.record != nil; s.hasRecord {
		definitions = append(definitions, s.record.Data.Components...)
	}
	known := namesOf(definitions)
	for _, ledger := range s.ledgers {
		for _, key := range slices.Sorted(maps.Keys(ledger.Receipts)) {
			name, _, _ := strings.Cut(key, "@")
			known = append(known, name)
		}
	}
	for _, name := range inOrder(known, s.record, namesOf(packaged)) {
		found := component{ZarfComponent: v1alpha1.ZarfComponent{Name: name}, recorded: record.Component(s.record, name) != nil}
		if i := slices.IndexFunc(definitions, func(c v1alpha1.ZarfComponent) bool { return c.Name == name }); i >= 0 {
			found.ZarfComponent, found.defined = definitions[i], true
		}
		found.onHost = r.isOnHost(s, found)
		s.components = append(s.components, found)
	}
	return nil
}

// inOrder lists each name once, with the record's: in the package's order, or else in the record's.
func inOrder(known []string, deployed *state.DeployedPackage, packaged []string) []string {
	everything := &state.DeployedPackage{}
	for _, name := range known {
		if name != anchor.Name && record.Component(everything, name) == nil && record.Component(deployed, name) == nil {
			everything.DeployedComponents = append(everything.DeployedComponents, state.DeployedComponent{Name: name})
		}
	}
	var names []string
	for _, listed := range record.Merge(everything, cmp.Or(deployed, everything), packaged).DeployedComponents {
		names = append(names, listed.Name)
	}
	return names
}

func namesOf(components []v1alpha1.ZarfComponent) []string {
	names := make([]string, len(components))
	for i, definition := range components {
		names[i] = definition.Name
	}
	return names
}

// hostKeys are the keys under which a component's receipt for this host may be.
func (r *removal) hostKeys(c component) []string {
	keys := []string{receipt.Key(c.Name, receipt.Host()), converge.LocalKey(r.task, c.ZarfComponent)}
	if !c.defined { // It may have had actions, which put the cluster in its key.
		c.Actions.OnDeploy.Before = []v1alpha1.ZarfComponentAction{{}}
		keys = append(keys, converge.LocalKey(r.task, c.ZarfComponent))
	}
	return keys
}

// isOnHost does not believe a receipt that relies on zarf's record: the command line removes only the record.
func (r *removal) isOnHost(s *situation, c component) bool {
	for _, ledger := range s.ledgers {
		for _, key := range r.hostKeys(c) {
			if have := ledger.Receipts[key]; have != nil && (have.Void || !have.Recorded) && ledger.Receipts[c.Name] == nil {
				return !c.RequiresCluster()
			}
		}
	}
	return false
}

// findReleases also finds the releases that the record lacks, after a killed deploy or a phase by hand.
func (r *removal) findReleases(ctx context.Context, s *situation, c *component) error {
	var candidates []release
	if deployed := record.Component(s.record, c.Name); deployed != nil {
		for _, chart := range deployed.InstalledCharts {
			candidates = append(candidates, release{namespace: chart.Namespace, name: chart.ChartName})
		}
	}
	recorded := len(candidates)
	defined := render.Names(r.subject.Package, c.ZarfComponent)
	for _, name := range defined {
		candidates = append(candidates, release{namespace: name.Namespace, name: name.Name})
	}
	if have := s.mainLedger().Receipts[c.Name]; have != nil {
		for _, key := range slices.Sorted(maps.Keys(have.Releases)) {
			namespace, name, _ := strings.Cut(key, "/")
			candidates = append(candidates, release{namespace: namespace, name: name})
		}
	}
	// A removal that failed midway leaves blanks in the record, on which zarf would fail again.
	asked := map[string]bool{release{}.String(): true}
	for i, candidate := range candidates {
		if asked[candidate.String()] {
			continue
		}
		asked[candidate.String()] = true
		latest, err := s.client.LastRelease(ctx, candidate.namespace, candidate.name)
		if err != nil {
			return err
		}
		owner := ownerOf(latest)
		if i >= recorded && (owner != r.subject || (!c.recorded && s.accountsFor(c.Name, candidate))) {
			continue
		}
		if owner.Package != "" && owner != r.subject {
			candidate.takenBy = "another deployment, of package " + owner.Package + ","
		}
		candidate.latest = latest
		candidate.current = !c.defined || slices.ContainsFunc(defined, func(name render.Name) bool { return name.Name == candidate.name })
		c.releases = append(c.releases, candidate)
	}
	return nil
}

// accountsFor says that the record lists a release under another component, so that it is no trace of this one.
// The seed's is no such account: the permanent registry may have taken it over in a phase that the record has lost.
func (s *situation) accountsFor(name string, found release) bool {
	if s.record == nil {
		return false
	}
	isIt := func(chart state.InstalledChart) bool {
		return chart.Namespace == found.namespace && chart.ChartName == found.name
	}
	return slices.ContainsFunc(s.record.DeployedComponents, func(other state.DeployedComponent) bool {
		return slices.ContainsFunc(other.InstalledCharts, isIt) && (other.Name != seed || s.mainLedger().Receipts[name] == nil)
	})
}

// ownerOf reads the labels that zarf puts on a release's objects. It is the zero value if there are none.
func ownerOf(latest *kube.Release) receipt.Subject {
	if latest == nil || len(latest.Objects) == 0 {
		return receipt.Subject{}
	}
	labels := latest.Objects[0].GetLabels()
	return receipt.Subject{Package: labels[cluster.PackageLabel], Namespace: labels[cluster.NamespaceOverrideLabel]}
}
