package stackitem

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
)

// Fingerprint stands for one plan. It must not be shown, since a weak password among the inputs
// could be guessed from it.
type Fingerprint struct {
	Sum string
	// Keyed says that Sum also covers a random secret of the cluster's, which rules guessing out.
	Keyed bool
}

// Hash sums up plain data. What JSON cannot hold is no such data.
func Hash(parts ...any) (string, error) {
	sum := sha256.New()
	if err := json.NewEncoder(sum).Encode(parts); err != nil {
		return "", fmt.Errorf("summing up the plan: %w", err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// guessingRounds makes each guess cost about 20 ms where no secret of the cluster's is in the digest.
const guessingRounds = 100_000

// Digest names a plan, given its packages' plans in order.
func Digest(name string, plans ...Fingerprint) (string, error) {
	rounds, sums := guessingRounds, []string{}
	for _, plan := range plans {
		sums = append(sums, plan.Sum)
		if plan.Keyed {
			rounds = 1
		}
	}
	digest, err := pbkdf2.Key(sha256.New, strings.Join(sums, " "),
		[]byte("zarf-ansible plan 1 "+name), rounds, sha256.Size)
	return fmt.Sprintf("sha256:%x", digest), err
}

// PlanDigest is the parameter that binds a task to a plan.
type PlanDigest string

var digestForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// ParamType implements params.Unmarshaler.
func (*PlanDigest) ParamType() string { return "str" }

// UnmarshalParam accepts a digest as it is read from a file or copied from a ticket.
func (d *PlanDigest) UnmarshalParam(value any) error {
	text := strings.ToLower(strings.Trim(fmt.Sprint(value), "\ufeff \t\r\n\""))
	if *d = PlanDigest("sha256:" + strings.TrimPrefix(text, "sha256:")); !digestForm.MatchString(string(*d)) {
		return fmt.Errorf("%q is not a plan's digest; give the whole of zarf.planDigest from a run with --check", text)
	}
	return nil
}

// Allows refuses a plan other than the one that the digest names. An unset digest allows all.
func (d PlanDigest) Allows(found string) error {
	if d == "" || string(d) == found {
		return nil
	}
	return fmt.Errorf(
		"the plan is not the one that plan_digest names, so nothing was written. "+
			"Since that plan was made, a package, an input "+
			"or the cluster has changed, or a part of it was applied; or this is another cluster. "+
			"Run the task with --check --diff, review what it shows, and give its zarf.planDigest in place of %.19s", d)
}

// Outline reduces steps to what a plan's digest covers.
func Outline(steps flow.Sequence) ([]any, error) {
	var changes []string
	for _, change := range found(steps.Changes()) {
		sum, err := Hash(change)
		if err != nil {
			return nil, err
		}
		changes = append(changes, sum)
	}
	// Random names would move a creation's place.
	slices.Sort(changes)
	return []any{steps.Outline(), steps.Reasons(), changes}, nil
}

// found reduces changes to what a chart's random values cannot move: which fields change, and what they hold now.
func found(changes []drift.Change) []any {
	found := []any{}
	for _, change := range changes {
		if change.Before == nil || change.Action == drift.Hook {
			// A new object's name may be random too.
			found = append(found, fmt.Sprint(change.Action, " ", change.Ref.Kind, ".", change.Ref.Group))
		} else {
			found = append(found, []any{
				change.Action, change.Ref, change.Before.GetUID(), change.Paths, change.ValuesBefore(),
			})
		}
	}
	return found
}
