package flow

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow/lease"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// script is a module whose observations are the words in seen, and which notes each step that it is asked for.
type script struct {
	seen                         []string
	contended, waited, unchanged bool
	steps                        []string
}

func (s *script) note(step string) { s.steps = append(s.steps, step) }

func (s *script) Contended(context.Context) bool { return s.contended }

func (s *script) Acquire(ctx context.Context) (*lease.Lock, error) {
	s.note("lock")
	lock := lease.Held(ctx, func() { s.note("unlock") })
	lock.Waited = s.waited
	return lock, nil
}

func (s *script) observe(context.Context) (seen string, err error) {
	s.note("observe")
	seen, s.seen = s.seen[0], s.seen[1:]
	if seen == "unreadable" {
		err = errors.New(seen)
	}
	return seen, err
}

func planFor(seen string) Verdict {
	plan := Verdict{Warnings: []string{seen}, Bookkeeping: seen == "adoptable", Incomplete: seen == "shallow"}
	if seen == "drifted" || seen == "refused" {
		plan.Reasons = []module.Reason{{Reason: seen}}
	}
	if seen == "refused" {
		plan.Refusal = errors.New(seen)
	}
	return plan
}

func TestRun(t *testing.T) {
	for name, c := range map[string]struct {
		script
		check, waitWhenIdle, noLock bool
		want                        string
	}{
		"converged":                   {script: script{seen: []string{"converged"}}, want: "observe report: ok [converged]"},
		"converged beside a run":      {script: script{seen: []string{"converged"}, contended: true}, want: "observe report: ok [converged]"},
		"idle, but told to wait":      {script: script{seen: []string{"converged", "drifted"}, contended: true}, waitWhenIdle: true, want: "observe lock observe apply unlock: changed [drifted]"},
		"check mode":                  {script: script{seen: []string{"drifted"}, contended: true}, check: true, want: "observe report: changed [drifted]"},
		"check mode is refused too":   {script: script{seen: []string{"refused"}}, check: true, want: "observe: refused [refused]"},
		"a refusal takes no lock":     {script: script{seen: []string{"refused"}}, want: "observe: refused [refused]"},
		"nothing came between":        {script: script{seen: []string{"drifted"}, unchanged: true}, want: "observe lock apply unlock: changed [drifted]"},
		"another run did the work":    {script: script{seen: []string{"drifted", "converged"}, unchanged: true, waited: true}, want: "observe lock observe report unlock: ok [converged]"},
		"refused under the lock":      {script: script{seen: []string{"drifted", "refused"}}, want: "observe lock observe unlock: refused [refused]"},
		"another run's half work":     {script: script{seen: []string{"unreadable", "converged"}, contended: true}, want: "observe lock observe report unlock: ok [converged]"},
		"an error of our own":         {script: script{seen: []string{"unreadable"}}, want: "observe: unreadable []"},
		"bookkeeping is no change":    {script: script{seen: []string{"adoptable"}, unchanged: true}, want: "observe lock apply unlock: ok [adoptable]"},
		"none of it in check mode":    {script: script{seen: []string{"adoptable"}}, check: true, want: "observe report: ok [adoptable]"},
		"only the deep plan counts":   {script: script{seen: []string{"shallow", "converged"}}, want: "observe observe report: ok [converged]"},
		"with no lock, one plan does": {script: script{seen: []string{"drifted"}}, noLock: true, want: "observe apply: changed [drifted]"},
	} {
		t.Run(name, func(t *testing.T) {
			s, task := &c.script, &module.Task{CheckMode: c.check}
			stages := Stages[string, Verdict]{
				Observe: s.observe, Plan: planFor, WaitWhenIdle: c.waitWhenIdle,
				Deepen:       func(ctx context.Context, _ string, _ Verdict) (string, error) { return s.observe(ctx) },
				StillCurrent: func(context.Context, string) bool { return s.unchanged },
				Report:       func(context.Context, string, Verdict) error { s.note("report"); return nil },
				Apply:        func(*lease.Lock, string, Verdict) error { s.note("apply"); return nil },
			}
			if !c.noLock {
				stages.Lock = func(string) Locker { return s }
			}
			status := "ok"
			if err := Run(t.Context(), task, &module.Report{}, stages); err != nil {
				status = err.Error()
				assert.Assert(t, !task.Changed)
			} else if task.Changed {
				status = "changed"
			}
			assert.Equal(t, fmt.Sprintf("%s: %s %v", strings.Join(s.steps, " "), status, task.Warnings()), c.want)
		})
	}
}
