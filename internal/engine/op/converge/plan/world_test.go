package plan

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/render"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/flow"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/desired"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/converge/observed"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/extension"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/inputs"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/pack/placeholders"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/record"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

// world is the package shop, whose components a, b and c each have one release and are converged, until a case edits it.
type world struct {
	want *desired.Desired
	seen *observed.Snapshot
	// The deeper observations, which the snapshot gets only when the plan asks.
	live     map[string]*observed.Live
	reads    map[string]*placeholders.Set
	contents map[string]*observed.Content
	rendered map[string]*observed.Prediction
	preview  observed.Preview
	pruning  observed.Pruning
	// candidateErr fails the renders for adoption, and not the preview.
	candidateErr error
	// asked lists what the plan has asked for.
	asked []string
	// expected holds what it has asked of the live objects.
	expected []observed.Expectation
}

func newWorld() *world {
	w := &world{
		want: &desired.Desired{
			Subject: receipt.Subject{Package: "shop"}, Identity: "aaa", Digest: "sha256:a", ValuesJSON: "{}",
			Variables: map[string]inputs.Variable{},
		},
		seen: &observed.Snapshot{
			HasCluster: true, State: &state.State{StorageClass: "fast"}, Components: map[string]*observed.Component{},
			Rules: extension.Rules{Components: map[string]extension.Constraint{}},
		},
		live: map[string]*observed.Live{}, reads: map[string]*placeholders.Set{}, rendered: map[string]*observed.Prediction{},
	}
	w.contents = map[string]*observed.Content{"a": {Digest: "a"}, "b": {Digest: "b"}, "c": {Digest: "c"}}
	w.want.Definition.Metadata.Version, w.want.Params.SetVariables = "1", inputs.Variables{}
	w.want.Params.KeepData = true
	w.seen.Record = &state.DeployedPackage{Digest: w.want.Digest, CLIVersion: module.ZarfVersion}
	for _, name := range []string{"a", "b", "c"} {
		release := kube.ReleaseName{Namespace: "ns", Name: name}
		component := desired.Component{
			ZarfComponent: v1alpha1.ZarfComponent{Name: name, Charts: []v1alpha1.ZarfChart{{}}}, Releases: []kube.ReleaseName{release},
		}
		w.want.Components, w.want.Releases = append(w.want.Components, component), append(w.want.Releases, release)
		w.want.Definition.Components = append(w.want.Definition.Components, component.ZarfComponent)
		w.seen.Record.Data.Components = append(w.seen.Record.Data.Components, component.ZarfComponent)
		w.seen.Record.DeployedComponents = append(w.seen.Record.DeployedComponents, state.DeployedComponent{
			Name: name, Status: state.ComponentStatusSucceeded, InstalledCharts: []state.InstalledChart{{Namespace: "ns", ChartName: name}},
		})
		latest := kube.Release{Namespace: "ns", Name: name, Status: kube.StatusDeployed, Revision: 3}
		w.seen.Components[name] = &observed.Component{HostKey: name + "@here", Releases: []observed.Release{{ReleaseName: release, Latest: &latest, Hash: "ours"}}}
		w.live[name], w.reads[name] = &observed.Live{Reports: []*drift.Report{{}}}, &placeholders.Set{}
		w.rendered[name] = &observed.Prediction{
			Rendering: &observed.Rendering{Releases: []observed.RenderedRelease{{Release: &render.Release{Release: latest}, Hash: "ours", SameHooks: true}}},
			Reports:   map[kube.ReleaseName]*drift.Report{release: {}},
		}
	}
	w.writeReceipts()
	return w
}

// writeReceipts makes the receipts agree with the world as it is now.
func (w *world) writeReceipts() {
	w.seen.Receipts = &receipt.Set{RecordDigest: w.want.Digest, Receipts: map[string]*receipt.Receipt{}}
	for _, component := range w.want.Components {
		for _, key := range w.seen.ReceiptKeys(component) {
			made := receipt.Receipt{Identity: "aaa", Version: "1", Recorded: true, Releases: map[string]string{"ns/" + component.Name: "ours"}}
			for _, given := range []map[string]string{w.want.Inputs(component, key.OnHost), w.want.KeyInputs(component)} {
				for name, value := range given {
					made.SetInput(name, value)
				}
			}
			w.seen.Receipts.Put(key.Key, made)
		}
	}
}

func (w *world) component(name string) *desired.Component { return &w.want.Components[name[0]-'a'] }
func (w *world) receipt(name string) *receipt.Receipt     { return w.seen.Receipts.Receipts[name] }
func (w *world) release(name string) *observed.Release    { return &w.seen.Components[name].Releases[0] }
func (w *world) recorded(name string) *state.DeployedComponent {
	return record.Component(w.seen.Record, name)
}

func (w *world) dryRun(name string) *drift.Report {
	return w.rendered[name].Reports[kube.ReleaseName{Namespace: "ns", Name: name}]
}

func (w *world) constrain(name string, constraint extension.Constraint) {
	w.seen.Rules.Components[name] = constraint
}

func (w *world) drift(name string) {
	w.live[name].Reports[0].Changes = []drift.Change{{Ref: kube.Ref{Kind: "Service", Name: name}, Action: drift.Create}}
}

func (w *world) set(name, value string) {
	w.want.Params.SetVariables[name], w.want.Variables[name] = value, inputs.Variable{Value: value}
}

// moveToHost leaves a component with no release, and a receipt for this host.
func (w *world) moveToHost(name string) {
	w.component(name).Charts, w.component(name).Releases, w.seen.Components[name].Releases = nil, nil, nil
	w.rendered[name], w.recorded(name).InstalledCharts = &observed.Prediction{Rendering: &observed.Rendering{}}, nil
	w.writeReceipts()
}

func command(sets ...string) []v1alpha1.ZarfComponentAction {
	action := v1alpha1.ZarfComponentAction{Cmd: "date"}
	for _, name := range sets {
		action.SetVariables = append(action.SetVariables, v1alpha1.Variable{Name: name})
	}
	return []v1alpha1.ZarfComponentAction{action}
}

// plan answers each request as the observer would.
func (w *world) plan(t *testing.T) *Plan {
	for range 10 {
		p := For(w.want, w.seen)
		if !p.Incomplete {
			return p
		}
		for _, name := range p.Request.Reads {
			w.seen.Components[name].Reads = w.reads[name]
		}
		for _, name := range p.Request.Contents {
			w.seen.Components[name].Content = w.contents[name]
		}
		if p.Request.Unused {
			w.seen.Unused = &w.preview.Unused
		}
		for _, name := range p.Request.Candidates {
			candidate := *w.rendered[name].Rendering
			candidate.Err = w.candidateErr
			w.seen.Components[name].Candidates, w.asked = []*observed.Rendering{&candidate}, append(w.asked, "render "+name)
		}
		w.expected = append(w.expected, p.Request.Live...)
		for _, expected := range p.Request.Live {
			w.seen.Components[expected.Component].Live, w.asked = w.live[expected.Component], append(w.asked, "live "+expected.Component)
		}
		if len(p.Request.Pruning) > 0 {
			w.seen.Pruning = &w.pruning
		}
		if len(p.Request.Preview) > 0 {
			w.preview.Components = w.rendered
			w.seen.SetPreview(p.Request.Preview, &w.preview)
			w.asked = append(w.asked, "preview "+strings.Join(p.Request.Preview, ","))
		}
	}
	t.Fatal("the plan keeps asking for more")
	return nil
}

// rule is one row of a table: an edit of the world, and what the plan then says. An empty field means none.
type rule struct {
	edit func(w *world)
	// deploy, carry and adopt list components. reasons has each as "component reason: detail", and may be a part of that.
	deploy, carry, adopt, reasons string
	// warning and refusal are parts of the text.
	warning, refusal string
}

func check(t *testing.T, rules map[string]rule) { checkFrom(t, func(*world) {}, rules) }

func checkFrom(t *testing.T, start func(*world), rules map[string]rule) {
	for name, r := range rules {
		t.Run(name, func(t *testing.T) {
			w := newWorld()
			start(w)
			r.edit(w)
			p := w.plan(t)
			if r.refusal != "" {
				assert.ErrorContains(t, p.Refusal, r.refusal)
				return
			}
			assert.NilError(t, p.Refusal)
			var reasons, adopted []string
			for _, reason := range p.Reasons {
				reasons = append(reasons, fmt.Sprintf("%s %s: %s", reason.Component, reason.Reason, reason.Detail))
			}
			for _, component := range w.want.Components {
				if p.Adopt[component.Name] != nil {
					adopted = append(adopted, component.Name)
				}
			}
			assert.Equal(t, strings.Join(p.Deploy, ","), r.deploy)
			assert.Equal(t, strings.Join(p.Carry, ","), r.carry)
			assert.Equal(t, strings.Join(adopted, ","), r.adopt)
			assert.Equal(t, p.Changes(), r.deploy+r.reasons != "")
			assert.Assert(t, cmp.Contains(strings.Join(reasons, "; ")+".", r.reasons))
			assert.Equal(t, len(p.Warnings) > 0, r.warning != "", "%v", p.Warnings)
			assert.Assert(t, cmp.Contains(strings.Join(p.Warnings, "\n"), r.warning))
		})
	}
}

// stepOf returns the first step of a kind, or an empty one.
func stepOf(p *Plan, kind flow.Kind) flow.Step {
	for step := range p.Steps.All() {
		if step.Kind == kind {
			return step
		}
	}
	return flow.Step{}
}
