package soak

import (
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/generate"
)

// A step makes its edits and tries an operation.
type step struct {
	name string
	take func(*sequence) trial
	// waits, unless nil, can hold the step back.
	waits func(*sequence) bool
}

var firstStep = step{name: "first deploy", take: func(s *sequence) trial { return s.converge(s.options()) }}

// deck is shuffled and dealt to its end, again and again, so that a seed's first ten steps are of every kind.
var deck = []step{
	{name: "edits", take: editsStep},
	{name: "edits", take: editsStep},
	{name: "data", take: dataStep},
	{name: "data", take: dataStep},
	{name: "stack", take: stackStep},
	{name: "prune", take: pruneStep},
	{name: "failure", take: failureStep},
	{name: "rollback", take: rollbackStep, waits: hasNoEarlierBuild},
	{name: "removal", take: removalStep, waits: hasRollbackInHand},
}

func hasNoEarlierBuild(s *sequence) bool {
	return !slices.ContainsFunc(s.history, func(task generate.Task) bool {
		return task.Package.Build != s.Package.Build
	})
}

// hasRollbackInHand keeps a removal from deleting the history that a rollback needs.
func hasRollbackInHand(s *sequence) bool {
	return slices.ContainsFunc(s.hand, func(step step) bool { return step.name == "rollback" })
}

func (s *sequence) deal() step {
	for {
		next := slices.IndexFunc(s.hand, func(step step) bool { return step.waits == nil || !step.waits(s) })
		if next >= 0 {
			dealt := s.hand[next]
			s.hand = slices.Delete(s.hand, next, next+1)
			return dealt
		}
		for _, i := range s.random.Perm(len(deck)) {
			s.hand = append(s.hand, deck[i])
		}
	}
}

// edit makes that many random edits.
func (s *sequence) edit(count int) {
	for count > 0 {
		if s.did("", generate.Pick(s.random, edits...)(s)) {
			count--
		}
	}
}

func editsStep(s *sequence) trial {
	s.edit(generate.Pick(s.random, 2, 2, 3, 3, 4))
	return s.converge(s.options())
}

func dataStep(s *sequence) trial {
	s.edit(s.random.IntN(2))
	for range 1 + s.random.IntN(2) {
		s.did("", newDataBuild(s))
	}
	return s.converge(s.options())
}

func stackStep(s *sequence) trial {
	joins := !s.ListsPeer()
	s.Order = generate.Pick(s.random, generate.PeerFirst, generate.PeerLast)
	s.did("the stack lists ", string(s.Order))
	// Only a peer that is deployed has something to lose.
	if joins && s.random.IntN(4) > 0 {
		tr := s.converge(s.options())
		if !s.converged || s.spoilt {
			return tr
		}
	}
	s.edit(s.random.IntN(2))
	for range 1 + s.random.IntN(2) {
		s.did("", moveBetweenPackages(s))
	}
	return s.converge(s.options())
}

func pruneStep(s *sequence) trial {
	s.edit(s.random.IntN(2))
	if s.ListsPeer() && s.random.IntN(3) > 0 {
		s.Order = generate.PeerDropped
		s.did("the stack lists ", string(s.Order))
	} else {
		s.did("a new build ", s.DropPart())
	}
	options := s.options()
	options["prune"] = true
	return s.converge(options)
}

// failureStep makes no edit by hand, so that what was there before is what a rollback must restore.
func failureStep(s *sequence) trial {
	for range 1 + s.random.IntN(2) {
		s.did("", newDataBuild(s))
	}
	s.did("a new build ", s.Break())
	options := s.options()
	options["rollback_on_failure"] = s.random.IntN(4) > 0
	return s.converge(options)
}

func rollbackStep(s *sequence) trial {
	earlier, _ := s.otherBuild(s.history)
	s.edit(s.random.IntN(2))
	args := ansible.Args{"package": s.Package.Name, "to_version": earlier.Package.Version()}
	tr := s.tryWithCures(operation{rollbackModule, args, ansible.Args{}}, "force_conflicts", "take_ownership")
	s.Task = s.lastSuccess()
	s.converged = false
	if tr.run.Status != ansible.Failed {
		s.Task = earlier
	}
	return tr
}

func removalStep(s *sequence) trial {
	s.edit(s.random.IntN(2))
	args := ansible.Args{"package": s.Package.Name}
	switch {
	case s.random.IntN(3) == 0:
		args["components"] = []string{generate.Pick(s.random, s.Package.Components...).Name}
	case s.ListsPeer() && s.random.IntN(3) == 0:
		args["package"] = s.Peer.Name
	default:
		s.history = nil
	}
	s.converged = false
	return s.try(operation{removeModule, args, ansible.Args{}})
}

var deployCures = []string{"force_conflicts", "take_ownership", "upgrade_crds"}

func (s *sequence) options() ansible.Args {
	options := ansible.Args{}
	for _, option := range deployCures {
		if s.random.IntN(3) == 0 {
			options[option] = true
		}
	}
	for _, option := range []string{"prune", "rollback_on_failure"} {
		if s.random.IntN(5) == 0 {
			options[option] = true
		}
	}
	if s.random.IntN(15) == 0 {
		options["force"] = true
	}
	return options
}

// converge tries the present task, and notes how it ended.
func (s *sequence) converge(options ansible.Args) trial {
	tr := s.tryWithCures(s.convergence(options), deployCures...)
	s.converged = tr.run.Status != ansible.Failed
	if !s.converged {
		s.failures++
		return tr
	}
	if s.Order == generate.PeerDropped && options["prune"] == true {
		s.Order = generate.NoStack
	}
	s.failures = 0
	s.succeeded = append(s.succeeded, s.Task)
	s.history = append(s.history, s.Task)
	return tr
}

// tryWithCures does as an operator would: if a refusal names an option, it tries once more with the options.
func (s *sequence) tryWithCures(op operation, cures ...string) trial {
	tr := s.try(op)
	named := slices.ContainsFunc(cures, func(cure string) bool {
		return op.options[cure] == nil && strings.Contains(tr.run.Text("msg"), cure)
	})
	if tr.run.Status != ansible.Failed || !named || s.spoilt {
		return tr
	}
	for _, cure := range cures {
		op.options[cure] = true
	}
	s.converged = s.converged && len(tr.before.writesUntil(tr.after)) == 0
	return s.try(op)
}
