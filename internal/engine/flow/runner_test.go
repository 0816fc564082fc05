package flow

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// named is a step that notes its name, and fails if that ends in "!".
func named(name string, cleanUp ...Step) Step {
	return Step{Kind: Deploy, Targets: []string{name}, CleanUp: cleanUp}
}

func TestTheRunner(t *testing.T) {
	edited := func(step Step, edit func(*Step)) Step {
		edit(&step)
		return step
	}
	ifFailed := edited(named("undo"), func(s *Step) { s.IfFailed = true })
	for name, row := range map[string]struct {
		steps       Sequence
		want        string
		interrupted bool
	}{
		"clean-ups come last first":   {steps: Sequence{named("a", named("-a")), named("b", named("-b"), named("-b2"))}, want: "a b -b -b2 -a"},
		"also that of a failed step":  {steps: Sequence{named("a", named("-a")), named("b!", named("-b")), named("c", named("-c"))}, want: "a b! -b -a"},
		"and after one that fails":    {steps: Sequence{named("a", named("-a")), named("b", named("-b!"))}, want: "a b -b! -a"},
		"and after an interrupt":      {steps: Sequence{named("a!", named("-a"))}, interrupted: true, want: "a! -a"},
		"a group's end with it":       {steps: Sequence{{Steps: Sequence{named("a", named("-a"))}}, named("b")}, want: "a -a b"},
		"one for a failure":           {steps: Sequence{named("a", ifFailed), named("b!")}, want: "a b! undo"},
		"is left out without one":     {steps: Sequence{named("a", ifFailed)}, want: "a"},
		"an independent step":         {steps: Sequence{edited(named("a!"), func(s *Step) { s.Independent = true }), named("b")}, want: "a! b"},
		"one whose need is not there": {steps: Sequence{edited(named("a"), func(s *Step) { s.Needs = []string{"zarf"} }), named("b")}, want: "b"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var taken []string
			hand := func(ctx context.Context, step Step) error {
				assert.NilError(t, ctx.Err())
				taken = append(taken, step.Targets[0])
				if row.interrupted {
					interrupt()
				}
				if strings.HasSuffix(step.Targets[0], "!") {
					return errors.New("failed")
				}
				return nil
			}
			runner := &Runner{Task: &module.Task{}, Lock: lease.Held(ctx, nil), Hands: map[Kind]Hand{Deploy: hand}}
			err := runner.Run(ctx, row.steps...)
			assert.Equal(t, strings.Join(taken, " "), row.want)
			assert.Equal(t, err != nil, strings.Contains(row.want, "!"))
			assert.Assert(t, runner.Task.Changed)
		})
	}
}
