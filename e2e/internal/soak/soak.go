// Package soak takes generated packages through random edits, and holds the modules to their promises after each.
// It judges by what the cluster holds. See docs/contributing/testing.md.
package soak

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
)

// sequence is the steps of one seed.
type sequence struct {
	*generate.Generator
	t           *testing.T
	seed        uint64
	random      *rand.Rand
	dir         string
	live, empty site
	fresh       map[string]freshDeploy

	step    int
	hand    []step
	journal strings.Builder
	tally   *Tally

	// edited are the objects that were made or changed by hand, and kept those that a run has left behind.
	edited, kept map[types.UID]bool
	// wentBack are those that have been through a rollback or an undo, which makes no hook of an install again.
	wentBack map[types.UID]bool
	// givenKeep names the objects to which any build has given a keep policy.
	givenKeep map[string]bool
	// history is the part of succeeded since the package was last removed.
	succeeded, history []generate.Task
	// failures counts the deploys that have failed since the last that did not.
	failures int
	// converged says that the last step deployed its task, and spoilt that it left a fault in the cluster.
	converged, spoilt bool
}

// Run takes one seed through its steps on the live cluster. It makes its fresh deploys on the empty one.
// A fault fails the test, and the seed goes on.
func Run(t *testing.T, live, empty *cluster.Cluster, seed uint64, steps int, tally *Tally) {
	generator := generate.New(fmt.Sprint("soak", seed), seed)
	s := &sequence{
		Generator: generator, t: t, seed: seed, random: rand.New(rand.NewPCG(seed, 1)), dir: t.TempDir(), tally: tally,
		live:  site{Cluster: live, pkg: generator.Package, kinds: map[generate.Kind]bool{}},
		empty: site{Cluster: empty, pkg: generator.Package},
		fresh: map[string]freshDeploy{}, edited: map[types.UID]bool{}, kept: map[types.UID]bool{},
		wentBack:  map[types.UID]bool{},
		givenKeep: map[string]bool{},
	}
	defer func() { t.Logf("seed %d\n%s", seed, &s.journal) }()
	s.live.endProtection(t)
	s.empty.endProtection(t)
	s.live.statefulSets = runStatefulSets(t, s.live)
	s.take(firstStep)
	for s.step < steps {
		s.prepare()
		s.take(s.deal())
	}
	s.live.wipe(t, s.live.snapshot(t))
}

func (s *sequence) take(next step) {
	s.step++
	s.logf("step %d: %s", s.step, next.name)
	s.tally.addStep(fmt.Sprintf("%s %s", next.name, next.take(s).run.Status))
}

// prepare does what people would between two steps. After a failure, that keeps a seed from staying refused.
func (s *sequence) prepare() {
	if s.failures > 0 {
		s.Task = s.lastSuccess()
		s.logf("then the last task that succeeded comes back")
		s.did("a new build ", s.DropClaimHook())
	}
	if s.spoilt || s.failures > 2 {
		s.live.wipe(s.t, s.live.snapshot(s.t))
		s.history, s.failures, s.converged, s.spoilt = nil, 0, false, false
		s.logf("then everything is deleted")
		return
	}
	if s.random.IntN(3) > 0 {
		s.did("then ", createUsersResource(s))
	}
}

func (s *sequence) lastSuccess() generate.Task {
	if len(s.succeeded) == 0 {
		s.t.Fatal("the first deploy failed, though its package is valid")
	}
	return s.succeeded[len(s.succeeded)-1]
}

func (s *sequence) build(pkg generate.Package) string {
	s.note(pkg)
	return fixture.FromFiles(s.t, pkg.Files())
}

// note is called before a package's objects can reach the cluster.
func (s *sequence) note(pkg generate.Package) {
	addKinds(s.live.kinds, pkg)
	for _, object := range pkg.Objects() {
		s.givenKeep[object.Name] = s.givenKeep[object.Name] || object.Keep
	}
}

// addKinds adds the package's kinds, and those that a deploy or a user makes beside them.
func addKinds(kinds map[generate.Kind]bool, pkg generate.Package) {
	for _, object := range pkg.Objects() {
		kinds[object.Kind] = true
	}
	kinds[generate.Secret], kinds[generate.Namespace] = true, true
	kinds[generate.Widget] = kinds[generate.Widget] || kinds[generate.CRD]
	kinds[generate.Claim] = kinds[generate.Claim] || kinds[generate.StatefulSet]
}
