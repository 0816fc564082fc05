package history

import (
	"strconv"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/stackhistory"
)

func TestADeployStaysWhileAStackCanReturnToIt(t *testing.T) {
	h, client := &History{Format: 1, Package: "shop"}, fake.NewClientset()
	for deploy := range 2 * Length {
		point := &Point{Record: &state.DeployedPackage{}, Releases: []Release{{Hash: strconv.Itoa(deploy)}}}
		h.Add(&Entry{Deploy: Deploy{Outcome: Succeeded}, Point: point}, time.Time{})
	}
	needed := stackhistory.Package{Mark: h.Entries[2*Length-3].Mark()}
	needed.Name, needed.Number = "shop", 3
	_, err := stackhistory.Update(t.Context(), client, "platform", func(stack *stackhistory.History) {
		number := stack.Open(stackhistory.Run{}, stackhistory.State{}).Number
		stack.Close(number, stackhistory.Succeeded, stackhistory.State{Packages: []stackhistory.Package{needed}})
	})
	assert.NilError(t, err)
	h.spareForStacks(t.Context(), client)
	h = saved(t, h)
	assert.Assert(t, cmp.Len(h.Entries, Length+1))
	assert.Equal(t, h.Find(needed).Number, 3)

	needed.Number, needed.Mark = 2*Length, "another"
	assert.Assert(t, h.Find(needed) == nil, "a package that was removed counts its deploys afresh")
}
