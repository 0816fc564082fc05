package api

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

func itemOf(app *scenario.App, more ...ansible.Args) ansible.Args {
	item := ansible.Args{"path": app.Args["package"]}
	for _, keys := range more {
		maps.Copy(item, keys)
	}
	return item
}

func labelled(label string) ansible.Args { return ansible.Args{"label": label} }

func (s stackTask) info(t *testing.T) ansible.Task {
	t.Helper()
	return ansible.Direct(t, "zarf_stack_info", ansible.Args{"name": s.args["name"]}, ansible.On(s)).Is(t, ansible.OK)
}

// runs reads as "2 deploy v2 failed, 1 found  succeeded".
func (s stackTask) runs(t *testing.T) string {
	t.Helper()
	var runs []map[string]any
	s.info(t).Decode(t, "history", &runs)
	var lines []string
	for _, run := range runs {
		lines = append(lines, fmt.Sprint(run["number"], " ", run["action"], " ", run["label"], " ", run["outcome"]))
	}
	return strings.Join(lines, ", ")
}

func (s stackTask) members(t *testing.T) string {
	t.Helper()
	all := s.Kubectl(t, "get", "secrets", "--namespace=zarf", "--selector=zarf-ansible/stack",
		`--output=go-template={{range .items}}{{index .data "stack.json" | base64decode}}{{"\n"}}{{end}}`).OK(t)
	for stored := range strings.Lines(all) {
		if strings.Contains(stored, `"name":"`+s.args["name"].(string)+`"`) {
			return stored
		}
	}
	return ""
}

func TestAFailedStackIsUndoneWhole(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	db, added, shop, dropped := scenario.Empty(t, c, "whole-db"), scenario.Empty(t, c, "whole-new"), scenario.Empty(t, c, "whole-shop"), scenario.Empty(t, c, "whole-old")
	old := newStack(t, c,
		itemOf(db.Assembled(t, "1", single("db", "1"), single("extra", "1"))), itemOf(shop.Assembled(t, "1", single("shop", "1"))),
		itemOf(dropped.Assembled(t, "1", single("old", "1"))),
	).with(labelled("v1")).with(withPrune).with(allOrNothing)
	assert.Equal(t, old.apply(t).Is(t, ansible.Changed).Get("zarf.run.previous"), 0.0)
	members := old.members(t)

	first := itemOf(db.Assembled(t, "2", doing(single("db", "2"), "{onDeploy: {after: [{cmd: 'true'}]}}")))
	beside := itemOf(added.Assembled(t, "1", holding("new", scenario.Claim("data"))), ansible.Args{"needs": []string{}, "keep_data": false})
	last := func(component scenario.Component) ansible.Args {
		return itemOf(shop.Assembled(t, "2", component), ansible.Args{"needs": []string{db.Name, added.Name}})
	}
	next := old.with(labelled("v2")).with(ansible.Args{"parallel": 2})
	failed := scenario.WritesAsPlanned(t, c, &scenario.RegistryWrites{}, "zarf_stack", next.listing(first, beside, last(failing(single("shop", "2")))).args).
		Is(t, ansible.Failed, "the migration broke", "The whole run was undone", "Actions cannot be undone")
	hasStatuses(t, failed, "rolled-back rolled-back failed blocked")
	assert.Equal(t, each(failed, "deployedVersion"), "1  1 1")
	assert.DeepEqual(t, failed.Strings("zarf.rollback.restored"), []string{shop.Name, db.Name})
	assert.DeepEqual(t, failed.Strings("zarf.rollback.removed"), []string{added.Name})
	assert.DeepEqual(t, failed.Strings("zarf.rollback.actionsRan"), []string{shop.Name + "/shop", db.Name + "/db"})
	assert.DeepEqual(t, failed.Strings("zarf.kept"), []string{"PersistentVolumeClaim " + added.Name + "/data"})
	assert.DeepEqual(t, failed.Get("zarf.run"), map[string]any{"number": 1.0, "label": "v1", "outcome": "rolled-back", "previous": 1.0})
	assert.Equal(t, db.Texts(t)+"|"+added.Texts(t)+"|"+shop.Texts(t)+"|"+dropped.Texts(t), "db=1 extra=1||shop=1|old=1")
	claim := identity(t, added, "pvc/data")
	assert.Equal(t, old.members(t), members)
	assert.Equal(t, pastDeploys(t, db), "2 deploy 2 rolled-back, 1 deploy 1 succeeded")
	assert.Check(t, cmp.Len(old.audited(t).Is(t, ansible.OK).Strings("warnings"), 0))

	t.Log("Once all succeed, both kinds of pruning follow, and then there is no way back.")
	good := next.listing(first, beside, last(single("shop", "2")))
	digest := good.check(t).Text("zarf.planDigest")
	applied := good.with(ansible.Args{"plan_digest": digest}).apply(t).Is(t, ansible.Changed, "1 pruned")
	assert.DeepEqual(t, applied.Strings("zarf.packages.0.zarf.package.pruned"), []string{"component extra"})
	assert.Equal(t, db.Texts(t)+"|"+added.Texts(t)+"|"+shop.Texts(t)+"|"+dropped.Texts(t), "db=2|new=1|shop=2|")
	assert.Equal(t, identity(t, added, "pvc/data"), claim)
	assert.Equal(t, good.runs(t), "3 deploy v2 succeeded, 2 deploy v2 rolled-back, 1 deploy v1 succeeded")
	assert.Equal(t, good.info(t).Text("history.0.plan_digest"), digest)
	good.cannotReturn(t, toLabel("v1"), dropped.Name+": it has been pruned or removed since", "Deploy "+dropped.Name+" 1 again with zarf_package_deploy")
}

func TestAStacksUndoBringsBackWhatItRemovedAndMoved(t *testing.T) {
	t.Parallel()
	a, build, b := neighbours(t, "unmove")
	gone, breaks := scenario.Empty(t, a.Cluster, "unmove-gone"), scenario.Empty(t, a.Cluster, "unmove-bad")
	moving := scenario.Claim("data") + scenario.ConfigMap("settings", "1")
	keepsNoData := ansible.Args{"keep_data": false}
	old := newStack(t, a.Cluster, build(a, "1", moving+scenario.Claim("scratch")), build(b, "1", ""), itemOf(gone.Assembled(t, "1", holding("gone", scenario.Claim("data")))))
	old.apply(t).Is(t, ansible.Changed)
	identities := func() string {
		return identity(t, a, "pvc/data") + identity(t, a, "configmap/settings") + identity(t, a, "pvc/scratch") + identity(t, gone, "pvc/data")
	}
	before, members := identities(), old.members(t)

	giver, taker := build(a, "2", ""), build(b, "2", moving)
	maps.Copy(giver, keepsNoData)
	removal, bad := ansible.Args{"name": gone.Name, "state": "absent"}, itemOf(breaks.Assembled(t, "1", failing(single("bad", "1"))))
	failed := scenario.WritesAsPlanned(t, a.Cluster, &scenario.RegistryWrites{}, "zarf_stack", old.listing(removal, taker, giver, bad).with(allOrNothing).args).
		Is(t, ansible.Failed, "The whole run was undone")
	assert.DeepEqual(t, failed.Strings("zarf.rollback.restored"), []string{a.Name, b.Name, gone.Name})
	assert.Equal(t, identities(), before)
	assert.Equal(t, gone.Texts(t), "gone=1")
	assert.Equal(t, pastDeploys(t, gone), "1 deploy 1 succeeded")
	assert.Equal(t, strings.Count(old.members(t), `"owned":true`), strings.Count(members, `"owned":true`))
	old.audited(t).Is(t, ansible.OK)

	t.Log("The giver first, and then a rollback. Data that is given up goes only once all has succeeded.")
	old.listing(giver, taker, bad).with(allOrNothing).apply(t).Is(t, ansible.Failed, "The whole run was undone")
	old.audited(t).Is(t, ansible.OK)
	assert.Equal(t, identities(), before)
	claim := identity(t, a, "pvc/data")
	old.listing(giver, taker).with(allOrNothing).apply(t).Is(t, ansible.Changed)
	assert.Assert(t, a.Field(t, "pvc/scratch", ".metadata.deletionTimestamp") != "")
	a.InNamespace(t, "patch", "pvc/scratch", `--patch={"metadata": {"finalizers": null}}`)
	old.returns(t, ansible.Args{"to_number": 1}, "ok changed changed")
	assert.Equal(t, identity(t, a, "pvc/data"), claim)
	old.audited(t).Is(t, ansible.OK)
}

func TestAStackThatFailsAfterAKillReturnsToWhereTheKilledRunBegan(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	db, shop := scenario.Empty(t, c, "resume-db"), scenario.Empty(t, c, "resume-shop")
	old := newStack(t, c, itemOf(db.Assembled(t, "1", single("db", "1"))), itemOf(shop.Assembled(t, "1", single("shop", "1"))))
	old.apply(t).Is(t, ansible.Changed)
	// The action kills the module's worker, which is the parent of the zarf that runs it.
	kills := doing(single("shop", "2"), `{onDeploy: {after: [{cmd: 'test -e fail || kill -KILL $(cut -d" " -f4 /proc/$PPID/stat); exit 1'}]}}`)
	next := old.listing(itemOf(db.Assembled(t, "2", single("db", "2"))), itemOf(shop.Assembled(t, "2", kills))).with(allOrNothing)
	next.apply(t).Is(t, ansible.Failed, "killed")
	assert.Equal(t, old.runs(t), "2 deploy  unfinished, 1 deploy  succeeded")
	assert.Equal(t, old.info(t).Get("number"), 0.0)
	// It would lapse by itself in half a minute.
	c.Kubectl(t, "delete", "lease/zarf-ansible."+shop.Name, "--namespace=zarf").OK(t)

	assert.NilError(t, os.WriteFile(next.path("fail"), nil, 0o600))
	hasStatuses(t, next.apply(t).Is(t, ansible.Failed, "The whole run was undone"), "rolled-back failed")
	assert.Equal(t, old.runs(t), "3 deploy  rolled-back, 2 deploy  rolled-back, 1 deploy  succeeded")
	assert.Equal(t, old.audited(t).Is(t, ansible.OK).Get("zarf.run.number"), 1.0)
}

func TestAStacksInitIsNotUndone(t *testing.T) {
	t.Parallel()
	i := newInit(t, "git-server")
	first := maps.Clone(i.args)
	bad := scenario.Empty(t, i.Cluster, "after-init").Assembled(t, "1", failing(single("bad", "1")))
	s := newStack(t, i.Cluster, first, itemOf(bad)).with(allOrNothing)
	failed := hasStatuses(t, s.apply(t).Is(t, ansible.Failed, "undone in part", "an init is not undone"), "changed failed")
	assert.DeepEqual(t, failed.Strings("zarf.rollback.notUndone"), []string{"init"})
	assert.Equal(t, failed.Get("zarf.rollback.complete"), false)
	assert.Equal(t, s.runs(t), "1 deploy  rolled-back")
	s.listing(first).audited(t).Is(t, ansible.OK)
}
