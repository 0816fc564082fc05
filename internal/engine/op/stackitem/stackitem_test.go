package stackitem

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

func change(action drift.Action, name string, paths ...string) drift.Change {
	return drift.Change{Ref: kube.Ref{Kind: "ConfigMap", Namespace: "shop", Name: name}, Action: action, Paths: paths}
}

func TestFound(t *testing.T) {
	holding := func(a, b string) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"data": map[string]any{"a": a, "b": b}}}
	}
	update := func(before, after *unstructured.Unstructured) drift.Change {
		c := change(drift.Update, "web", "/data/a")
		c.Before, c.After = before, after
		return c
	}
	planned := update(holding("1", "1"), holding("random", "1"))
	for name, c := range map[string]struct {
		first, second drift.Change
		same          bool
	}{
		"a random value":       {planned, update(holding("1", "1"), holding("other", "1")), true},
		"a random name":        {change(drift.Create, "job-x"), change(drift.Create, "job-y"), true},
		"a field that stays":   {planned, update(holding("1", "2"), holding("random", "2")), true},
		"what is overwritten":  {planned, update(holding("2", "1"), holding("random", "1")), false},
		"creation, not update": {planned, change(drift.Create, "web"), false},
	} {
		first, err := Hash(found([]drift.Change{c.first}))
		assert.NilError(t, err)
		second, err := Hash(found([]drift.Change{c.second}))
		assert.NilError(t, err)
		assert.Equal(t, first == second, c.same, name)
	}
}

func TestPlanDigest(t *testing.T) {
	digest, err := Digest("platform", Fingerprint{Sum: "a", Keyed: true})
	assert.NilError(t, err)
	for _, pasted := range []string{digest, "\ufeff" + strings.ToUpper(digest) + "\r\n", strings.TrimPrefix(digest, "sha256:")} {
		var given PlanDigest
		assert.NilError(t, given.UnmarshalParam(pasted))
		assert.NilError(t, given.Allows(digest))
		assert.ErrorContains(t, given.Allows("sha256:other"), "nothing was written")
	}
	assert.ErrorContains(t, new(PlanDigest).UnmarshalParam(digest[:20]), "give the whole of zarf.planDigest")
}

func TestScope(t *testing.T) {
	scope := func(edit func(*Scope)) Scope {
		s := Scope{Identity: "p", Inputs: "i", Components: []string{"web"}, Objects: []drift.Change{change(drift.Update, "old", "/a"), change(drift.Create, "new")}}
		edit(&s)
		return s
	}
	same := func(*Scope) {}
	doing := func(c drift.Change) func(*Scope) { return func(s *Scope) { s.Objects = []drift.Change{c} } }
	for name, c := range map[string]struct {
		planned, now func(*Scope)
		want         string
	}{
		"the same":               {same, same, ""},
		"nothing left to do":     {same, func(s *Scope) { *s = Scope{} }, ""},
		"another made it first":  {same, doing(change(drift.Update, "new", "/b")), ""},
		"an input became known":  {func(s *Scope) { s.Inputs = "" }, same, ""},
		"fields were open":       {func(s *Scope) { s.AnyField = true }, doing(change(drift.Update, "old", "/b")), ""},
		"another package":        {same, func(s *Scope) { s.Identity = "q" }, "the package was replaced"},
		"other inputs":           {same, func(s *Scope) { s.Inputs = "j" }, "its inputs have changed"},
		"it was converged":       {func(s *Scope) { s.Components = nil }, same, "component web has come to need a change"},
		"another field":          {same, doing(change(drift.Update, "old", "/b")), "shop/old has changed"},
		"a deletion, even if so": {func(s *Scope) { s.AnyField = true }, doing(change(drift.Delete, "old")), "has come to be deleted"},
		"objects were not known": {func(s *Scope) { s.AnyObject = true }, doing(change(drift.Delete, "old")), ""},
	} {
		t.Run(name, func(t *testing.T) {
			planned := scope(c.planned)
			err := planned.Allows(scope(c.now))
			if c.want == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.want)
			}
		})
	}
}
