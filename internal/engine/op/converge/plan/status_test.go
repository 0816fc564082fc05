package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
)

func (w *world) setValues(text string) {
	w.want.Values, w.want.ValuesJSON = nil, text
	if err := json.Unmarshal([]byte(text), &w.want.Values); err != nil {
		panic(err)
	}
}

func valuesChange(from, to string) func(*world) {
	return func(w *world) { w.setValues(from); w.writeReceipts(); w.setValues(to) }
}

func readsStorageClass(w *world) {
	w.receipt("b").SetInput("state storage class", placeholders.StateInputs(w.seen.State)["state storage class"])
}

func TestReceiptsAgainstTheTask(t *testing.T) {
	const all = "a,b,c"
	check(t, map[string]rule{
		"converged":               {edit: func(*world) {}},
		"a newer module's input":  {edit: func(w *world) { w.receipt("a").SetInput("something new", "x") }},
		"force":                   {edit: func(w *world) { w.want.Params.Force = true }, deploy: all, reasons: "a forced"},
		"an unfinished deploy":    {edit: func(w *world) { w.receipt("b").Void = true }, deploy: "b", reasons: "b unfinished"},
		"a new version":           {edit: func(w *world) { w.want.Identity, w.want.Definition.Metadata.Version = "bbb", "2" }, deploy: all, reasons: "from version 1 to 2"},
		"a new build":             {edit: func(w *world) { w.want.Identity = "bbb" }, deploy: all, reasons: "rebuilt: its identity changed from aaa to bbb"},
		"a new variable":          {edit: func(w *world) { w.set("A", "") }, deploy: all, reasons: "input: variable A changed"},
		"a changed variable":      {edit: func(w *world) { w.set("A", "1"); w.writeReceipts(); w.set("A", "2") }, deploy: all, reasons: "variable A changed"},
		"a dropped variable":      {edit: func(w *world) { w.set("A", "1"); w.writeReceipts(); clear(w.want.Variables) }, deploy: all, reasons: "A is no longer set"},
		"connected":               {edit: func(w *world) { w.want.Connected = true }, deploy: all, reasons: "connected changed"},
		"a first value":           {edit: valuesChange(`{}`, `{"db":{"host":"x"}}`), deploy: all, reasons: "values changed: db.host."},
		"one value of several":    {edit: valuesChange(`{"db":{"host":"x","port":1}}`, `{"db":{"host":"x","port":2}}`), deploy: all, reasons: "values changed: db.port."},
		"one dropped, one added":  {edit: valuesChange(`{"a":1,"b":[1]}`, `{"b":[1],"c":null}`), deploy: all, reasons: "values changed: a, c."},
		"a value under a dot":     {edit: valuesChange(`{"notes":{"a.io/x":1}}`, `{"notes":{"a.io/x":2}}`), deploy: all, reasons: "values changed: notes."},
		"a scalar became a table": {edit: valuesChange(`{"db":1}`, `{"db":{"host":"x"}}`), deploy: all, reasons: "values changed: db."},
		"a receipt with no keys": {edit: func(w *world) { w.receipt("c").SetInput("values", `{"a":1}`) },
			deploy: "c", reasons: "c input: values changed."},
		"the same file elsewhere": {edit: func(w *world) {
			w.want.Variables["CA"] = inputs.Variable{Value: "/tmp/1", IsFile: true, FileHash: "f"}
			w.writeReceipts()
			w.want.Variables["CA"] = inputs.Variable{Value: "/tmp/2", IsFile: true, FileHash: "f"}
		}},
		"state that it does not read": {edit: func(w *world) { readsStorageClass(w); w.seen.State.GitServer.PushPassword = "new" }},
		"state that it reads": {edit: func(w *world) { readsStorageClass(w); w.seen.State.StorageClass = "slow" },
			deploy: "b", reasons: "the storage class in zarf's state changed"},
		"state that an init will write": {edit: func(w *world) { readsStorageClass(w); w.seen.Rules.Next = &state.State{} },
			deploy: "b", reasons: "the storage class"},
		"files, from another host": {edit: func(w *world) { w.component("a").Files = []v1alpha1.ZarfFile{{Target: "/etc/x"}} },
			deploy: "a", reasons: "it has not been deployed from this host"},
		"files for the deploy alone": {edit: func(w *world) { w.component("a").Files = []v1alpha1.ZarfFile{{Target: "###ZARF_TEMP###/x"}} }},
		"files, from another folder": {edit: func(w *world) {
			w.component("a").Files = []v1alpha1.ZarfFile{{Target: "x"}}
			w.writeReceipts()
			w.component("a").FileBases = "/elsewhere"
		}, deploy: "a", reasons: "the folder that its files go to changed"},
	})
}

func TestReceiptsAgainstTheRecordAndHelm(t *testing.T) {
	actionsOnly := func(w *world, generation int) {
		w.set("A", "1")
		w.component("a").Actions.OnDeploy.Before = command()
		w.moveToHost("a")
		w.recorded("a").ObservedGeneration = generation
	}
	check(t, map[string]rule{
		"not in the record": {edit: func(w *world) { w.recorded("b").Name = "c" }, deploy: "b", reasons: "status: zarf's record of the package does not list it"},
		"recorded as failed": {edit: func(w *world) { w.recorded("b").Status = state.ComponentStatusFailed },
			deploy: "b", reasons: "zarf records it as failed"},
		"a host's component needs no record": {edit: func(w *world) {
			w.moveToHost("b")
			w.recorded("b").Status, w.receipt("b@here").Recorded = state.ComponentStatusFailed, false
		}},
		"another build by hand": {edit: func(w *world) { w.seen.Record.Digest = "sha256:b" }, deploy: "a,b,c", reasons: "the cluster has another build"},
		"a missing release":     {edit: func(w *world) { w.release("b").Latest = nil }, deploy: "b", reasons: "release: Helm release ns/b is missing"},
		"a failed release":      {edit: func(w *world) { w.release("b").Latest.Status = "failed" }, deploy: "b", reasons: "Helm release ns/b is failed"},
		"other objects":         {edit: func(w *world) { w.release("b").Hash = "other" }, deploy: "b", reasons: "holds other objects than this task deploys, as of revision 3"},
		"a rollback to ours":    {edit: func(w *world) { w.release("b").Latest.Description = "Rollback to 1" }},
		"a rollback to others": {edit: func(w *world) { w.release("b").Latest.Description, w.release("b").Hash = "Rollback to 1", "other" },
			deploy: "b", reasons: "was rolled back, as revision 3"},
		"the pinned revision":      {edit: func(w *world) { w.receipt("b").SetInput("revision of ns/b", "3") }},
		"past the pinned revision": {edit: func(w *world) { w.receipt("b").SetInput("revision of ns/b", "2") }, deploy: "b", reasons: "unverified: Helm release ns/b was deployed by hand"},
		"actions that we ran":      {edit: func(w *world) { actionsOnly(w, OurGeneration) }},
		"actions run by hand":      {edit: func(w *world) { actionsOnly(w, 2) }, deploy: "a", reasons: "unverified: it was deployed by hand"},
	})
}

func TestWhatIsLive(t *testing.T) {
	unreachable := fmt.Errorf("%w the registry", artifact.ErrUnreachable)
	secret := []drift.PullSecret{{Namespace: "ns", Name: "private-registry", Missing: true}}
	warns := func(w *world) { w.live["b"].Reports[0].Warnings = []string{"it is not healthy"} }
	check(t, map[string]rule{
		"an object": {edit: func(w *world) { w.drift("b") }, deploy: "b", reasons: "b drift: Service b is missing"},
		"a file":    {edit: func(w *world) { w.live["b"].AlteredFiles = []string{"file x is missing"} }, deploy: "b", reasons: "b file: file x is missing"},
		"an image": {edit: func(w *world) {
			w.live["b"].Artifacts = []artifact.Finding{{Kind: "image", Detail: "gone", Repairable: true}}
		},
			deploy: "b", reasons: "b image: gone"},
		"what a push cannot repair": {edit: func(w *world) { w.live["b"].Artifacts = []artifact.Finding{{Kind: "repo", Detail: "diverged"}} }, warning: "diverged"},
		"a registry that is down":   {edit: func(w *world) { w.live["b"].Unreachable = unreachable }, refusal: "component b: cannot reach the registry"},
		"which an init may cure": {edit: func(w *world) { w.live["b"].Unreachable, w.want.Definition.Kind = unreachable, v1alpha1.ZarfInitConfig },
			deploy: "b", reasons: "unverified: cannot reach"},
		"one pull Secret, and no deploy": {edit: func(w *world) { w.live["a"].PullSecrets, w.live["b"].PullSecrets = secret, secret },
			reasons: "a pull-secret: pull Secret ns/private-registry is missing."},
		"a warning":                  {edit: warns, warning: "not healthy"},
		"which a real deploy drops":  {edit: func(w *world) { warns(w); w.drift("b") }, deploy: "b"},
		"and which check mode shows": {edit: func(w *world) { warns(w); w.drift("b"); w.want.CheckMode = true }, deploy: "b", warning: "not healthy"},
		"an extension's cause":       {edit: func(w *world) { w.constrain("c", extension.Constraint{Causes: because("setting", "new")}) }, deploy: "c", reasons: "c setting: new"},
		"what zarf skips has no part": {edit: func(w *world) {
			w.constrain("b", extension.Constraint{SkippedByZarf: true})
			w.drift("b")
			w.release("b").Latest = nil
		}},
	})
}

func TestAdoption(t *testing.T) {
	byHand := func(edit func(w *world)) func(*world) {
		return func(w *world) { delete(w.seen.Receipts.Receipts, "b"); edit(w) }
	}
	olderZarf := func(w *world) {
		w.seen.Record.Digest, w.seen.Receipts.RecordDigest = "sha256:older", ""
		w.seen.Record.CLIVersion, w.seen.Record.Data.Metadata.Version = "v0.70.0", "1"
	}
	actionWithInput := func(w *world) {
		w.component("b").Actions.OnDeploy.After = command()
		w.set("A", "1")
		w.writeReceipts()
		delete(w.seen.Receipts.Receipts, "b")
	}
	check(t, map[string]rule{
		"all agrees":              {edit: byHand(func(*world) {}), adopt: "b"},
		"beside a deploy":         {edit: byHand(func(w *world) { w.drift("a") }), adopt: "b", deploy: "a"},
		"not if it deploys too":   {edit: byHand(func(w *world) { w.drift("a"); w.constrain("a", extension.Constraint{Needs: []string{"b"}}) }), deploy: "a,b"},
		"an older zarf's digest":  {edit: byHand(olderZarf), adopt: "b"},
		"another build":           {edit: byHand(func(w *world) { olderZarf(w); w.seen.Record.Data.Build.Timestamp = "then" }), deploy: "b", reasons: "another build"},
		"never deployed":          {edit: byHand(func(w *world) { w.recorded("b").Name = "c" }), deploy: "b", reasons: "b new: it is not deployed"},
		"deployed as connected":   {edit: byHand(func(w *world) { w.seen.Record.PackageConnectivity = state.PackageConnectivityConnected }), deploy: "b", reasons: "connected changed"},
		"failed":                  {edit: byHand(func(w *world) { w.recorded("b").Status = state.ComponentStatusFailed }), deploy: "b", reasons: "records it as failed"},
		"other objects":           {edit: byHand(func(w *world) { w.release("b").Hash = "other" }), deploy: "b", reasons: "holds other objects"},
		"other hooks":             {edit: byHand(func(w *world) { w.rendered["b"].Releases[0].SameHooks = false }), deploy: "b", reasons: "holds other objects"},
		"drift":                   {edit: byHand(func(w *world) { w.drift("b") }), deploy: "b", reasons: "b drift"},
		"no render":               {edit: byHand(func(w *world) { w.candidateErr = errors.New("no such value") }), deploy: "b", reasons: "cannot be compared"},
		"an incomplete render":    {edit: byHand(func(w *world) { w.rendered["b"].Releases[0].Incomplete = []string{"an action"} }), deploy: "b", reasons: "depends on an action"},
		"an action with no input": {edit: byHand(func(w *world) { w.component("b").Actions.OnDeploy.After = command() }), adopt: "b"},
		"an action with input":    {edit: actionWithInput, deploy: "b", reasons: "b unverified"},
		"whose outputs are known": {edit: func(w *world) {
			actionWithInput(w)
			w.constrain("b", extension.Constraint{ActionOutputs: []map[string]string{{}}})
		}, adopt: "b"},
		"an action after the record": {edit: byHand(func(w *world) { w.component("b").Actions.OnDeploy.OnSuccess = command() }), deploy: "b", reasons: "b unverified"},
		"a data injection":           {edit: byHand(func(w *world) { w.component("b").DataInjections = []v1alpha1.ZarfDataInjection{{}} }), deploy: "b", reasons: "b unverified"},
	})
}

func TestAnInitsCompanions(t *testing.T) {
	onlyWhenNeeded := extension.Constraint{OnlyWhenNeeded: true}
	hostReads := func(text string) func(*world) {
		return func(w *world) {
			w.moveToHost("c")
			w.reads["c"].AddText([]byte(text))
			w.receipt("c@here").Void = true
		}
	}
	checkFrom(t, func(w *world) { w.want.Definition.Kind = v1alpha1.ZarfInitConfig }, map[string]rule{
		"converged, even if required": {edit: func(w *world) { w.component("a").Required = new(true) }},
		"being required is no reason": {edit: func(w *world) {
			w.component("a").Required, w.component("c").DeprecatedGroup = new(true), "one-of"
			w.drift("b")
		},
			deploy: "b"},
		"an earlier setter, and its readers": {edit: func(w *world) { w.component("a").Actions.OnDeploy.Before = command("NOW"); w.drift("c") },
			deploy: "a,b,c", reasons: "the actions of a set variables or values for b"},
		"not a later setter":          {edit: func(w *world) { w.component("b").Actions.OnDeploy.Before = command("NOW"); w.drift("a") }, deploy: "a"},
		"force spares the superseded": {edit: func(w *world) { w.constrain("a", onlyWhenNeeded); w.want.Params.Force = true }, deploy: "b,c"},
		"whose drift is no cause":     {edit: func(w *world) { w.constrain("a", onlyWhenNeeded); w.drift("a") }},
		"and no setter wakes it": {edit: func(w *world) {
			w.constrain("b", onlyWhenNeeded)
			w.component("a").Actions.OnDeploy.Before = command("NOW")
			w.drift("a")
		}, deploy: "a,c"},
		"a host's that reads no state": {edit: hostReads("date"), deploy: "c"},
		"a host's that does":           {edit: hostReads("echo $ZARF_REGISTRY"), deploy: "b,c", reasons: "c needs b in the same run"},
		"what is needed": {edit: func(w *world) {
			w.constrain("a", onlyWhenNeeded)
			w.constrain("b", extension.Constraint{Needs: []string{"a", "not-selected"}})
			w.drift("b")
		}, deploy: "a,b", reasons: "b needs a in the same run"},
	})
}

func TestOnlyWhatIsNeededIsObserved(t *testing.T) {
	w := newWorld()
	w.plan(t)
	assert.DeepEqual(t, w.asked, []string{"live a", "live b", "live c"})

	w = newWorld()
	w.receipt("a").Void = true
	delete(w.seen.Receipts.Receipts, "c")
	w.plan(t)
	assert.DeepEqual(t, w.asked, []string{"render c", "live b", "live c", "preview a"})
}
