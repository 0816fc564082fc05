package api

import (
	"flag"
	"fmt"
	"testing"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/soak"
)

var (
	soakSeed  = flag.Uint64("soak.seed", 1, "the first seed of TestSoak")
	soakSteps = flag.Int("soak.steps", 10, "how many steps TestSoak takes in all")
)

const stepsOfASeed = 20

func TestSoak(t *testing.T) {
	t.Parallel()
	live, empty := cluster.SharedBare(t), cluster.FreshBare(t)
	empty.AddState(t)
	tally := &soak.Tally{}
	t.Cleanup(func() { t.Log(tally) })
	for seed, left := *soakSeed, *soakSteps; left > 0; seed, left = seed+1, left-stepsOfASeed {
		steps := min(left, stepsOfASeed)
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			soak.Run(t, live, empty, seed, steps, tally)
		})
	}
}
