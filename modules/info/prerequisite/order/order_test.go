package order

import (
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/modules/info/prerequisite/document"
)

// stackOf reads lines of "name; requires; provides". Every version is 1.0.0, and a name that starts with init is an init package.
func stackOf(t *testing.T, lines ...string) []Candidate {
	t.Helper()
	var candidates []Candidate
	for _, line := range lines {
		fields := strings.Split(line+";;", ";")
		parsed, err := document.Parse([]byte("apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: a, version: 1}\n" +
			"requires: {" + fields[1] + "}\nprovides: {" + fields[2] + "}"))
		assert.NilError(t, err)
		candidates = append(candidates, Candidate{
			Name: fields[0], Path: fields[0] + ".tar", Version: "1.0.0", Init: strings.HasPrefix(fields[0], "init"),
			Requires: parsed.Requires, Provides: parsed.Provides,
		})
	}
	return candidates
}

func deployed(names ...string) []Deployed {
	var all []Deployed
	for _, name := range names {
		all = append(all, Deployed{Name: name, Version: "1.0.0"})
	}
	return all
}

func orderOf(plan Plan) []string {
	var names []string
	for _, candidate := range plan.Order {
		names = append(names, candidate.Name)
	}
	return names
}

func TestOrder(t *testing.T) {
	const needsDisks = "app; packages: [{id: disks, name: ceph}, {id: disks, name: local}]"
	disks := []string{needsDisks, "ceph; packages: [{name: rook}]; priority: 5", "rook", "local"}
	noCRDs, failedLocal := map[string]bool{}, []Deployed{{Name: "local", Version: "1.0.0", Unfinished: true}}
	for _, c := range []struct {
		name     string
		packages []string
		given    Stack
		// One of order and fault is set.
		order, fault, warning string
	}{
		{name: "providers first, then by name", packages: []string{"a; packages: [{name: z}]", "z", "b"}, order: "b z a"},
		{name: "init first, unasked", packages: []string{"a", "init"}, order: "init a"},
		{name: "what init needs before it", packages: []string{"a", "init; packages: [{name: storage}]", "storage"}, order: "storage init a"},
		{name: "init that only a loser names", packages: []string{needsDisks, "ceph;; priority: 1", "local; packages: [{name: init}]", "init"}, order: "init ceph app"},
		{name: "init in two packages", packages: []string{"init-full; packages: [{name: s}]", "s; packages: [{name: init-seed}]", "init-seed"}, order: "init-seed s init-full"},
		{name: "two inits", packages: []string{"init", "init-slim"}, fault: "one init package, but init and init-slim tie"},
		{name: "the required init", packages: []string{"a; packages: [{name: init-slim}]", "init", "init-slim"}, order: "init-slim a"},
		{name: "the first alias", packages: []string{"a; packages: [{names: [x, z, y]}]", "y", "z"}, order: "z a"},
		{name: "the deployed alias", packages: []string{"a; packages: [{names: [z, y]}]", "y", "z"}, given: Stack{Deployed: deployed("y")}, order: "y a"},
		{name: "priority", packages: disks, order: "rook ceph app"},
		{name: "preference over priority", packages: disks, given: Stack{Preferred: []string{"local"}}, order: "local app"},
		{name: "deployed over preference", packages: disks, given: Stack{Preferred: []string{"ceph"}, Deployed: deployed("local")}, order: "local app"},
		{name: "deployed and not carried", packages: disks[:3], given: Stack{Deployed: deployed("local")}, order: "app"},
		{name: "failed and carried", packages: disks, given: Stack{Deployed: failedLocal}, order: "local app"},
		{name: "failed, with a rival", packages: disks[:3], given: Stack{Deployed: failedLocal}, order: "rook ceph app"},
		{name: "failed and not carried", packages: disks[:1], given: Stack{Deployed: failedLocal}, fault: "local did not finish deploying; add it"},
		{name: "a loser's missing provider", packages: []string{needsDisks, disks[1], "local;; priority: 9"}, order: "local app"},
		{name: "a loser that needs its dependent", packages: []string{needsDisks, "ceph; packages: [{name: app}]", "local;; priority: 1"}, order: "local app"},
		{name: "a misspelt preference", packages: disks, given: Stack{Preferred: []string{"locl"}}, order: "rook ceph app", warning: "preferred names locl"},
		{name: "a tie", packages: []string{needsDisks, "ceph", "local"}, fault: "app needs a provider of disks (ceph, or local), but ceph and local tie"},
		{name: "missing", packages: []string{"a; packages: [{name: b}]"}, fault: "a needs package b, but it is neither among the packages"},
		{name: "too old", packages: []string{"a; packages: [{name: b, version: '>=2'}]", "b"}, fault: "b.tar is 1.0.0, and >=2 is required"},
		{name: "deployed too old", packages: []string{"a; packages: [{name: b, version: '>=2'}]"}, given: Stack{Deployed: deployed("b")}, fault: "the deployed b is 1.0.0"},
		{name: "deployed by name alone", packages: []string{"a; packages: [{name: b, version: '>=2'}]"}, given: Stack{Deployed: []Deployed{{Name: "b", Unversioned: true}}}, order: "a"},
		{name: "twice", packages: []string{"a", "a"}, fault: "a.tar and a.tar are each the package a"},
		{name: "a cycle beside a goal", packages: []string{"a; packages: [{name: b}]", "b; packages: [{name: a}]", "c"}, fault: "cycle: a needs b needs a"},
		{name: "itself", packages: []string{"a; packages: [{name: a}]"}, fault: "cycle: a needs a"},
		{name: "a CRD's provider", packages: []string{"a; crds: [w]", "z; crds: [w]; crds: [w]"}, given: Stack{CRDs: noCRDs}, order: "z a"},
		{name: "a cycle of CRDs", packages: []string{"a; crds: [x]; crds: [w]", "b; crds: [w]; crds: [x]"}, fault: "cycle: a needs b needs a"},
		{name: "a CRD that only a loser has", packages: []string{needsDisks + ", crds: [w]", "ceph;; priority: 1", "local;; crds: [w]"}, order: "ceph local app"},
		{name: "a CRD on the cluster", packages: []string{"a; crds: [w]"}, given: Stack{CRDs: map[string]bool{"w": true}}, order: "a"},
		{name: "a CRD that nothing has", packages: []string{"a; crds: [w]", "init"}, given: Stack{CRDs: noCRDs}, fault: "a needs the CRD w"},
		{name: "a CRD that may be undeclared", packages: []string{"a; crds: [w], packages: [{name: b}]", "b"}, given: Stack{CRDs: noCRDs}, order: "b a", warning: "if one of b installs it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.given.Candidates = stackOf(t, c.packages...)
			plan, err := Order(c.given)
			if c.fault != "" {
				assert.ErrorContains(t, err, c.fault)
				return
			}
			assert.NilError(t, err)
			assert.Equal(t, strings.Join(orderOf(plan), " "), c.order)
			warnings := strings.Join(plan.Warnings, "\n")
			assert.Assert(t, strings.Contains(warnings, c.warning) && (warnings == "") == (c.warning == ""), warnings)
		})
	}
}

func TestMermaid(t *testing.T) {
	candidates := stackOf(t, `end; packages: [{name: base}, {id: '"a"|<b>', name: db}], crds: [w.example]`, "db;; crds: [w.example]")
	plan, err := Order(Stack{Candidates: candidates, Deployed: deployed("base")})
	assert.NilError(t, err)
	assert.Equal(t, plan.Mermaid(), `flowchart TD
  p1["1: db 1.0.0"]
  p2["2: end 1.0.0"]
  p3(["base (deployed)"])
  p3 -.-> p2
  p1 -->|"#34;a#34;#124;#60;b#62;"| p2
  p1 -->|"w.example"| p2
`)
}
