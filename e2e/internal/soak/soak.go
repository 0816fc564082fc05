// Package soak takes a generated package through random edits, and holds the deploy module to its promises after each.
// It judges by what the cluster holds. See docs/contributing/testing.md.
package soak

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/types"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// timeout is never reached unless something is wrong, since nothing waits for a workload.
const timeout = "2m"

// task is what decides the outcome of a fresh deploy.
type task struct {
	Package generate.Package
	Inputs  generate.Inputs
}

// sequence is the steps of one seed.
type sequence struct {
	*generate.Generator
	t           *testing.T
	random      *rand.Rand
	dir         string
	live, empty site
	// edited are the objects that were made or changed by hand.
	edited    map[types.UID]bool
	succeeded []task
	// failures counts the steps that have failed since the last that did not.
	failures int
	fresh    map[string]freshDeploy
}

// Run takes one seed through its steps on the live cluster, and stops at the first that breaks a promise. It makes its
// fresh deploys on the empty one. It calls count with the verdict of each step's real run.
func Run(t *testing.T, live, empty *cluster.Cluster, seed uint64, steps int, count func(ansible.Status)) {
	generator := generate.New(fmt.Sprint("soak", seed), seed)
	kinds := map[generate.Kind]bool{generate.Secret: true, generate.Namespace: true}
	s := &sequence{
		Generator: generator, t: t, random: rand.New(rand.NewPCG(seed, 1)), dir: t.TempDir(),
		live: site{live, generator.Package, kinds}, empty: site{empty, generator.Package, kinds},
		edited: map[types.UID]bool{}, fresh: map[string]freshDeploy{},
	}
	step := 0
	defer func() {
		if t.Failed() {
			t.Logf("seed %d failed at step %d, with the package %s\nReplay it with: make soak SEED=%[1]d STEPS=%[2]d", seed, step, s.build(s.Package))
		}
	}()
	for step < steps {
		step++
		var done []string
		if step > 1 {
			done = s.edit()
		}
		options := s.options()
		t.Logf("step %d: %s; options %v", step, strings.Join(done, "; "), options)
		verdict, faults := s.judge(options)
		count(verdict)
		if len(faults) > 0 {
			t.Fatal("FAULT: " + strings.Join(faults, "\nFAULT: "))
		}
		if s.failures++; verdict != ansible.Failed {
			s.failures, s.succeeded = 0, append(s.succeeded, s.task())
		}
	}
	s.live.wipe(t, s.live.snapshot(t))
}

func (s *sequence) task() task { return task{s.Package, s.Inputs} }

// edit makes a step's edits. After a failure it does as an operator would, so that a seed does not stay refused.
func (s *sequence) edit() (done []string) {
	switch {
	case s.failures > 2:
		s.live.wipe(s.t, s.live.snapshot(s.t))
		done = append(done, "everything is deleted")
		fallthrough
	case s.failures == 2 && len(s.succeeded) > 0:
		if len(s.succeeded) > 0 {
			last := s.succeeded[len(s.succeeded)-1]
			s.Package, s.Inputs = last.Package, last.Inputs
		}
		return append(done, "the last task that succeeded comes back")
	case s.failures > 0:
		return []string{"the task is tried again"}
	}
	for wanted := generate.Pick(s.random, 1, 2, 2, 3, 3); len(done) < wanted; {
		if what := generate.Pick(s.random, edits...)(s); what != "" {
			done = append(done, what)
		}
	}
	return done
}

// options chooses the parameters that do not change what a fresh deploy makes. Most are cures, so a failure brings them.
func (s *sequence) options() ansible.Args {
	options := ansible.Args{}
	for _, cure := range []string{"force_conflicts", "take_ownership", "upgrade_crds"} {
		if s.random.IntN(3) == 0 || s.failures > 0 {
			options[cure] = true
		}
	}
	if s.random.IntN(15) == 0 {
		options["force"] = true
	}
	return options
}

// judge runs the task in check mode, for real and once more, and returns the real run's verdict with the faults.
func (s *sequence) judge(options ansible.Args) (ansible.Status, []string) {
	t := s.t
	s.watchKindsOf(s.Package)
	before := s.live.snapshot(t)
	check := s.deploy("check", options, ansible.Check())
	checked := s.live.snapshot(t)
	run := s.deploy("run", options)
	after := s.live.snapshot(t)
	faults := judgeCheckMode(before, checked)
	if !s.couldNotKnow(check, run) {
		faults = append(faults, judgeVerdict(check, run, checked, after)...)
	}
	if len(faults) > 0 || run.Status == ansible.Failed {
		return run.Status, faults
	}
	faults = append(faults, judgeDiff("check mode's", scenario.Diffs(t, check), before.objects, after.objects)...)
	faults = append(faults, judgeDiff("the run's", scenario.Diffs(t, run), before.objects, after.objects)...)

	// After an ok run that wrote nothing at all, another would be the same run.
	again := run
	if run.Status == ansible.Changed || len(written(before.records, after.records)) > 0 {
		delete(options, "force")
		again = s.deploy("again", options)
		if writes := after.writesUntil(s.live.snapshot(t)); again.Status != ansible.OK || len(writes) > 0 {
			return run.Status, append(faults, fmt.Sprintf("the next run was %s, and wrote to %q", again.Status, writes))
		}
	}
	return run.Status, append(faults, judgeConverged(after.objects, s.freshDeploy(), again.Strings("warnings"), s.edited)...)
}

// couldNotKnow excuses a run that fails as check mode warned that it might, where the package leaves room for doubt:
// it has an action, or its custom resources have no CRD, which an earlier task could supply.
func (s *sequence) couldNotKnow(check, run ansible.Task) bool {
	if check.Status != ansible.Changed || run.Status != ansible.Failed {
		return false
	}
	hasAction := slices.ContainsFunc(s.Package.Components, func(c generate.Component) bool { return c.Output != "" })
	excused := slices.ContainsFunc(check.Strings("warnings"), func(warning string) bool {
		name := objectName.FindString(warning)
		return name != "" && strings.Contains(run.Text("msg"), name) && (hasAction && doubtsAction.MatchString(warning) || doubtsCRD.MatchString(warning))
	})
	if excused {
		s.t.Log("  check mode could not know, and warned")
	}
	return excused
}

var (
	objectName   = regexp.MustCompile(`\b[a-z]+-\d\d\b`)
	doubtsAction = regexp.MustCompile(`^Unless [^,]*action`)
	doubtsCRD    = regexp.MustCompile(`Unless an earlier task[^.]* CRD`)
)

func (s *sequence) build(pkg generate.Package) string {
	s.watchKindsOf(pkg)
	return fixture.FromFiles(s.t, pkg.Files())
}

func (s *sequence) watchKindsOf(pkg generate.Package) {
	for _, kind := range generate.Kinds {
		s.live.kinds[kind] = s.live.kinds[kind] || pkg.Has(kind)
	}
}

func (s *sequence) deploy(name string, options ansible.Args, mode ...ansible.Option) ansible.Task {
	args, err := s.Inputs.Args(s.dir)
	assert.NilError(s.t, err)
	args["package"], args["timeout"], args["parameters"] = s.build(s.Package), timeout, options
	result := ansible.Direct(s.t, "zarf_package_deploy", args, append(mode, ansible.On(s.live), ansible.Diff(), ansible.Env(rareCollections))...)
	s.t.Logf("  %s: %s: %s %s", name, result.Status, result.Text("msg"), result.Text("warnings"))
	return result
}

// command is the task on zarf's command line.
func (s *sequence) command(of task) []string {
	flags, err := of.Inputs.Flags(s.dir)
	assert.NilError(s.t, err)
	return append([]string{"package", "deploy", s.build(of.Package), "--confirm", "--timeout=" + timeout}, flags...)
}

// freshDeploy deploys each distinct task once.
func (s *sequence) freshDeploy() freshDeploy {
	key := tools.Key(s.t, s.task())
	fresh, found := s.fresh[key]
	if found {
		return fresh
	}
	if s.empty.kinds[generate.CRD] {
		// The last one's CRD may not be gone yet.
		site{s.empty.Cluster, s.Package, map[generate.Kind]bool{generate.CRD: true}}.snapshot(s.t)
	}
	output := s.empty.zarf(s.t, append(s.command(s.task()), "--log-level=warn")...)
	if strings.Contains(output.Stderr, "cannot be imported into the current release") {
		// Two of the package's releases hold one object, for which the task needed take_ownership too.
		s.empty.wipe(s.t, s.empty.snapshot(s.t))
		output = s.empty.zarf(s.t, append(s.command(s.task()), "--log-level=warn", "--take-ownership")...)
	}
	made := s.empty.snapshot(s.t)
	s.empty.wipe(s.t, made)
	fresh = freshDeploy{objects: made.objects, manifests: made.manifests(s.t)}
	if output.ExitCode != 0 {
		fresh.failure = output.Stderr
	}
	s.fresh[key] = fresh
	return fresh
}
