package api

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"maps"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
)

const stackRollbackModule = "zarf_stack_rollback"

func toLabel(label string) ansible.Args { return ansible.Args{"to_label": label} }

func (s stackTask) rollbackArgs(more ansible.Args) ansible.Args {
	args := ansible.Args{"name": s.args["name"]}
	maps.Copy(args, more)
	return args
}

// returns requires the rollback to write only what check mode listed, and the next to be ok.
func (s stackTask) returns(t *testing.T, to ansible.Args, statuses string) ansible.Task {
	t.Helper()
	args := s.rollbackArgs(to)
	applied := scenario.WritesAsPlanned(t, s.Cluster, &scenario.RegistryWrites{}, stackRollbackModule, args)
	hasStatuses(t, applied.Is(t, ansible.Changed), statuses)
	ansible.Direct(t, stackRollbackModule, args, ansible.On(s.auditor)).Is(t, ansible.OK)
	assert.Assert(t, cmp.Len(s.auditor.Writes(t), 0))
	return applied
}

func (s stackTask) cannotReturn(t *testing.T, to ansible.Args, phrases ...string) {
	t.Helper()
	ansible.Direct(t, stackRollbackModule, s.rollbackArgs(to), ansible.On(s.auditor)).Is(t, ansible.Failed, phrases...)
	assert.Assert(t, cmp.Len(s.auditor.Writes(t), 0))
}

func storedStackHistories(t *testing.T, c *cluster.Cluster) (text string) {
	t.Helper()
	for encoded := range strings.FieldsSeq(c.Kubectl(t, "get", "secrets", "--namespace=zarf", "--selector=zarf-ansible/stack-history",
		`--output=jsonpath={.items[*].data.history\.json\.gz}`).OK(t)) {
		inflated, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewBufferString(encoded)))
		assert.NilError(t, err)
		read, err := io.ReadAll(inflated)
		assert.NilError(t, err)
		text += string(read)
	}
	return text
}

func TestAStackReturnsToAnEarlierRun(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	same, added, shop := scenario.Empty(t, c, "back-same"), scenario.Empty(t, c, "back-new"), scenario.Empty(t, c, "back-shop")
	web := scenario.Component{Name: "web", Charts: charts{"web": scenario.ConfigMap("web", "###ZARF_VAR_GREETING###") + scenario.ConfigMap("login", "###ZARF_VAR_PASSWORD###")}}
	given := func(greeting, password string) ansible.Args {
		return ansible.Args{"set_variables": ansible.Args{"GREETING": greeting, "PASSWORD": password}}
	}
	// Each deploy gives its output another value, and the earlier task needs the earlier one.
	web = doing(web, "{onDeploy: {after: [{cmd: 'echo $ZARF_VAR_GREETING.svc', setVariables: [{name: HOST}]}]}}")
	unchanged := itemOf(same.Assembled(t, "1", single("same", "1")))
	old := newStack(t, c, unchanged, itemOf(shop.Assembled(t, "1", web), given("one", "hunter2-of-old"), ansible.Args{"outputs": []string{"HOST"}})).with(labelled("v1")).with(withPrune)
	old.cannotReturn(t, toLabel("v1"), "no stack named")
	old.apply(t).Is(t, ansible.Changed)
	members := old.members(t)
	next := old.with(labelled("v2")).listing(unchanged, itemOf(added.Assembled(t, "1", holding("new", scenario.Claim("data")+scenario.ConfigMap("key", "###ZARF_VAR_PASSWORD###"))), given("", "hunter2-of-added")),
		itemOf(shop.Assembled(t, "2", web, single("later", "2")), given("two", "hunter2-of-new")))
	check, applied, again := next.converges(t, "ok changed changed")
	assert.DeepEqual(t, check.Get("zarf.run"), map[string]any{"number": 1.0, "label": "v1", "outcome": "succeeded", "previous": 1.0})
	assert.DeepEqual(t, applied.Get("zarf.run"), map[string]any{"number": 2.0, "label": "v2", "outcome": "succeeded", "previous": 1.0})
	assert.DeepEqual(t, again.Get("zarf.run"), applied.Get("zarf.run"))
	info := next.info(t)
	assert.Equal(t, info.Text("history.0.packages.2.version")+" "+info.Text("history.0.packages.2.name"), "2 "+shop.Name)
	assert.Equal(t, info.Get("history.0.packages.2.deploy"), 2.0)
	assert.Assert(t, cmp.Contains(info.Text("history.0.user"), "@"))
	assert.Assert(t, info.Text("history.0.kubernetes_user") != "")

	t.Log("Every package is checked before the first is touched.")
	old.cannotReturn(t, toLabel("v0"), "run 2 (v2), run 1 (v1)")
	preview := ansible.Direct(t, stackRollbackModule, old.rollbackArgs(toLabel("v1")), ansible.On(old.auditor), ansible.Check(), ansible.Diff()).Is(t, ansible.Changed)
	assert.DeepEqual(t, shop.Edits(t, preview)["ConfigMap PKG/web (updated)"], []string{"-text: two", "+text: one"})
	scenario.Hides(t, ansible.Run{Output: storedStackHistories(t, c) + info.Output + preview.Output}, "hunter2-of-old", "hunter2-of-new", "hunter2-of-added")
	same.InNamespace(t, "patch", "configmap/same", `--patch={"data": {"text": "mine"}}`)
	old.cannotReturn(t, toLabel("v1"), "nothing was written", "force_conflicts")
	same.InNamespace(t, "delete", "configmap/same")
	old.cannotReturn(t, ansible.Args{"to_label": "v1", "plan_digest": preview.Text("zarf.planDigest")}, "not the one that plan_digest names")

	digest := ansible.Direct(t, stackRollbackModule, old.rollbackArgs(toLabel("v1")), ansible.On(old), ansible.Check()).Text("zarf.planDigest")
	back := old.returns(t, ansible.Args{"to_label": "v1", "plan_digest": digest}, "changed changed changed")
	assert.Equal(t, each(back, "name"), shop.Name+" "+added.Name+" "+same.Name)
	assert.DeepEqual(t, back.Strings("zarf.kept"), []string{"PersistentVolumeClaim " + added.Name + "/data"})
	assert.Equal(t, same.Texts(t)+"|"+added.Texts(t)+"|"+shop.Texts(t), "same=1||login=hunter2-of-old web=one")
	assert.Equal(t, pastDeploys(t, added), "")
	assert.Equal(t, old.members(t), members)
	earlier := old.audited(t).Is(t, ansible.OK)
	assert.Check(t, cmp.Len(earlier.Strings("warnings"), 0))
	assert.Equal(t, earlier.Text("zarf.packages.1.outputs.HOST"), "one.svc")
	assert.Equal(t, old.runs(t), "3 rollback v1 succeeded, 2 deploy v2 succeeded, 1 deploy v1 succeeded")

	t.Log("A new label on a run that is ok adds no run, and can be returned to.")
	relabelled := old.with(labelled("v3")).apply(t).Is(t, ansible.OK)
	assert.DeepEqual(t, relabelled.Get("zarf.run"), map[string]any{"number": 3.0, "label": "v3", "outcome": "succeeded", "previous": nil})
	ansible.Direct(t, stackRollbackModule, old.rollbackArgs(toLabel("v3")), ansible.On(old)).Is(t, ansible.OK)

	t.Log("The cure for a package that has gone works, and 0 takes the first run back.")
	ansible.Direct(t, removeModule, ansible.Args{"package": same.Name}, ansible.On(c)).Is(t, ansible.Changed)
	old.cannotReturn(t, toLabel("v1"), same.Name+": it has been pruned or removed since")
	ansible.Direct(t, deployModule, ansible.Args{"package": unchanged["path"]}, ansible.On(c)).Is(t, ansible.Changed)
	ansible.Direct(t, stackRollbackModule, old.rollbackArgs(toLabel("v1")), ansible.On(old)).Is(t, ansible.OK)
	old.returns(t, ansible.Args{"to_number": 0}, "changed changed")
	assert.Equal(t, same.Releases(t)+shop.Releases(t)+old.members(t), "")
}

func TestAStackWithNoHistoryReturnsToHowItWasFound(t *testing.T) {
	t.Parallel()
	c := cluster.SharedBare(t)
	byHand, added := scenario.Empty(t, c, "found-hand").With(ansible.Args{"set_variables": ansible.Args{"PASSWORD": ""}}), scenario.Empty(t, c, "found-new")
	first := byHand.Assembled(t, "1", single("web", "1"))
	first.ByHand(t)
	s := newStack(t, c, itemOf(byHand.Assembled(t, "2", single("web", "2"))), itemOf(added.Assembled(t, "1", failing(single("new", "1"))))).with(labelled("v2"))
	assert.Equal(t, s.check(t).Get("zarf.run.previous"), 1.0)
	failed := s.apply(t).Is(t, ansible.Failed)
	assert.DeepEqual(t, failed.Get("zarf.run"), map[string]any{"number": 0.0, "label": "", "outcome": "failed", "previous": 1.0})
	assert.Equal(t, s.runs(t), "2 deploy v2 failed, 1 found  succeeded")
	s.cannotReturn(t, toLabel("v2"), "has succeeded")
	s.cannotReturn(t, ansible.Args{"to_number": 0}, "does not go back to when it had no packages")
	s.returns(t, ansible.Args{"to_number": 1}, "changed changed")
	assert.Equal(t, byHand.Texts(t)+"|"+added.Releases(t), "web=1|")
	first.Deploy(t).Is(t, ansible.OK)
}

func TestARegistryPruneKeepsWhatAStacksRunsNeed(t *testing.T) {
	t.Parallel()
	site := newSite(t)
	s := newStack(t, site.Cluster).with(ansible.Args{"plain_http": true}).with(allOrNothing)
	release := func(version string, more ...ansible.Args) stackTask {
		shop := itemOf(site.versioned(t, "shop", version, "registry.test/web:"+version))
		return s.listing(append([]ansible.Args{shop}, more...)...).with(labelled(version))
	}
	release("1").apply(t).Is(t, ansible.Changed)
	release("2").apply(t).Is(t, ansible.Changed)
	bad := scenario.Empty(t, site.Cluster, "bad").Assembled(t, "1", failing(single("bad", "1")))
	release("3", itemOf(bad)).apply(t).Is(t, ansible.Failed, "The whole run was undone")
	site.prunes(t, nil, "registry.test/web:3")

	t.Log("Deploys outside the stack do not push out the run at which it stands.")
	site.deployImages(t, "shop", "4", "registry.test/web:4")
	site.deployImages(t, "shop", "5", "registry.test/web:5")
	site.prunes(t, nil, "registry.test/web:1")
	s.cannotReturn(t, ansible.Args{"to_label": "1", "plain_http": true}, "web:1")
	s.returns(t, ansible.Args{"to_label": "2", "plain_http": true}, "changed")
}
