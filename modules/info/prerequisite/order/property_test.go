package order

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/judge"
)

// randomStack mostly lets a package need earlier ones, so that most stacks can be ordered, but not all.
func randomStack(random *rand.Rand) Stack {
	var stack Stack
	numbers := random.Perm(3 + random.IntN(7))
	for i, number := range numbers {
		other := func() string {
			if random.IntN(25) == 0 {
				return fmt.Sprint("p", random.IntN(len(numbers)))
			}
			return fmt.Sprint("p", numbers[random.IntN(i)])
		}
		name := fmt.Sprint("p", number)
		next := Candidate{Name: name, Path: name, Version: "1.0.0", Init: i == 0 && random.IntN(2) == 0}
		next.Provides = document.Provides{Priority: random.IntN(50), CRDs: []string{name + ".example"}}
		for group := range min(i, random.IntN(3)) {
			requires, id := &next.Requires, fmt.Sprint("group", group)
			switch random.IntN(4) {
			case 0:
				requires.Packages = append(requires.Packages, document.Package{Name: other()})
			case 1:
				requires.Packages = append(requires.Packages, document.Package{Names: []string{other(), other()}})
			case 2:
				requires.Packages = append(requires.Packages, document.Package{ID: id, Name: other()}, document.Package{ID: id, Name: other()})
			default:
				if provider := other(); provider != name {
					requires.CRDs = append(requires.CRDs, provider+".example")
				}
			}
		}
		stack.Candidates = append(stack.Candidates, next)
	}
	return stack
}

func TestPlansAreDeterministicCompleteAndDeployable(t *testing.T) {
	planned := 0
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		stack := randomStack(random)
		plan, err := Order(stack)

		random.Shuffle(len(stack.Candidates), func(i, j int) { stack.Candidates[i], stack.Candidates[j] = stack.Candidates[j], stack.Candidates[i] })
		shuffled, shuffledErr := Order(stack)
		assert.Equal(t, fmt.Sprint(shuffled, shuffledErr), fmt.Sprint(plan, err), "seed %d", seed)
		if err != nil {
			continue
		}
		planned++
		assert.Equal(t, len(plan.Order)+len(plan.LeftOut), len(stack.Candidates), "seed %d", seed)
		assert.Assert(t, len(plan.Order) > 0, "seed %d", seed)

		// The judge is the oracle: each package's prerequisites must hold once those before it are deployed.
		facts := judge.Facts{CRDs: map[string]bool{}}
		for _, next := range plan.Order {
			assert.Assert(t, judge.Judge(next.Requires, facts, judge.Options{}).Unmet == nil, "seed %d: %s", seed, next.Name)
			facts.Packages = append(facts.Packages, judge.Package{Name: next.Name, Version: next.Version})
			facts.CRDs[next.Provides.CRDs[0]] = true
		}

		// A second run must succeed, and find nothing new to deploy.
		stack.Deployed, stack.CRDs = deployed(orderOf(plan)...), facts.CRDs
		again, err := Order(stack)
		assert.NilError(t, err, "seed %d", seed)
		for _, name := range orderOf(again) {
			assert.Assert(t, slices.Contains(orderOf(plan), name), "seed %d: %s", seed, name)
		}
	}
	assert.Assert(t, planned > 700, planned)
}
