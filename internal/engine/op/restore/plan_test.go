package restore

import (
	"errors"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/cluster"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/op/ownership"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/history"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

func recordOf(components ...string) *state.DeployedPackage {
	deployed := &state.DeployedPackage{Digest: "sha256:a"}
	for _, name := range components {
		deployed.DeployedComponents = append(deployed.DeployedComponents, state.DeployedComponent{Name: name, Status: state.ComponentStatusSucceeded})
	}
	return deployed
}

// atThePoint is a package whose component web has one release, and whose component setup has none.
func atThePoint() (*Request, *Observed) {
	wanted := history.Release{Component: "web", ReleaseName: kube.ReleaseName{Namespace: "ns", Name: "web"}, Revision: 1}
	target := &kube.Release{Namespace: "ns", Name: "web", Revision: 1, Status: kube.StatusDeployed}
	point := &history.Point{Record: recordOf("setup", "web"), Releases: []history.Release{wanted}, Receipts: map[string]*receipt.Receipt{"web": {Salt: "first"}}}
	seen := &Observed{Releases: []Release{{Release: wanted, Latest: target, Target: target, IsCurrent: true, Report: &drift.Report{}}}}
	seen.Record, seen.Receipts = recordOf("setup", "web"), &receipt.Set{Receipts: map[string]*receipt.Receipt{"web": {Salt: "first"}}}
	return &Request{Point: point, Subject: receipt.Subject{Package: "shop"}, KeepData: true}, seen
}

func TestThePlan(t *testing.T) {
	settings, claim := kube.Ref{Kind: "ConfigMap", Namespace: "ns", Name: "settings"}, kube.Ref{Kind: "PersistentVolumeClaim", Namespace: "ns", Name: "data"}
	upgraded := func(seen *Observed, status string) {
		seen.Releases[0].IsCurrent, seen.Releases[0].Latest = false, &kube.Release{Namespace: "ns", Name: "web", Revision: 2, Status: status}
	}
	meets := func(seen *Observed, operation ownership.Operation, ref kube.Ref, live ownership.Object) {
		upgraded(seen, kube.StatusDeployed)
		operation.Release = "ns/web"
		seen.Owners = ownership.Observed{Operations: []ownership.Operation{operation}, Live: map[kube.Ref]ownership.Object{ref: live}}
	}
	takenOver := func(_ *Request, seen *Observed) {
		meets(seen, ownership.Operation{Next: []kube.Ref{settings}}, settings, ownership.Object{Owner: "ns/blog", HeldElsewhere: true})
	}
	for name, row := range map[string]struct {
		edit                            func(*Request, *Observed)
		reasons, kept, warning, refusal string
	}{
		"it is there":            {edit: func(*Request, *Observed) {}},
		"a later revision":       {edit: func(_ *Request, s *Observed) { upgraded(s, kube.StatusDeployed) }, reasons: "release"},
		"drift":                  {edit: func(_ *Request, s *Observed) { s.Releases[0].Report.Changes = []drift.Change{{Ref: settings}} }, reasons: "drift"},
		"another build's record": {edit: func(_ *Request, s *Observed) { s.Record.Digest = "sha256:b" }, reasons: "record"},
		"an older zarf's, with no digest": {edit: func(r *Request, s *Observed) {
			r.Point.Record.Digest, s.Record.Digest, s.Record.Data.Metadata.Version = "", "", "2.0.0"
		}, reasons: "record"},
		"drift beyond repair":      {edit: func(_ *Request, s *Observed) { s.Releases[0].Report.Warnings = []string{"it is immutable"} }, warning: "it is immutable"},
		"another deploy's receipt": {edit: func(_ *Request, s *Observed) { s.Receipts.Receipts["web"].Salt = "second" }, reasons: "record"},
		"a killed run":             {edit: func(_ *Request, s *Observed) { s.Receipts.EarlierRecord = []byte("{}") }, reasons: "record"},
		"a component was removed":  {edit: func(_ *Request, s *Observed) { s.Record = recordOf("web") }, warning: "component setup has been removed since"},

		"the revision is gone":  {edit: func(_ *Request, s *Observed) { s.Releases[0].Target = nil }, refusal: "no longer has revision 1 of release ns/web"},
		"an image is gone":      {edit: func(_ *Request, s *Observed) { s.Images = []artifact.Finding{{Detail: "image x is missing"}} }, refusal: "image x is missing"},
		"an image lost its tag": {edit: func(_ *Request, s *Observed) { s.Images = []artifact.Finding{{Repairable: true}} }, reasons: "image"},

		"a base image is gone": {edit: func(_ *Request, s *Observed) { s.Unpackaged = []artifact.Unpackaged{{Image: "base:1"}} }, refusal: "needs the image base:1"},
		"an undo with no registry": {edit: func(r *Request, s *Observed) {
			upgraded(s, kube.StatusDeployed)
			r.Undo, s.RegistryErr = &Undo{}, errors.New("it is down")
		}, reasons: "release", warning: "tags were not put back"},

		"a pending upgrade":          {edit: func(_ *Request, s *Observed) { upgraded(s, "pending-upgrade") }, refusal: "recover_pending"},
		"with recover_pending":       {edit: func(r *Request, s *Observed) { upgraded(s, "pending-upgrade"); r.RecoverPending = true }, reasons: "release"},
		"someone's pending rollback": {edit: func(_ *Request, s *Observed) { upgraded(s, "pending-rollback") }, refusal: "recover_pending"},
		"our own": {edit: func(_ *Request, s *Observed) {
			upgraded(s, "pending-rollback")
			s.Receipts.EarlierRecord = []byte("{}")
		}, reasons: "release"},

		"another package's object": {edit: takenOver, refusal: "take_ownership"},
		"with take_ownership":      {edit: func(r *Request, s *Observed) { takenOver(r, s); r.TakeOwnership = true }, reasons: "release"},
		"another package's release": {edit: func(_ *Request, s *Observed) {
			upgraded(s, kube.StatusDeployed)
			object := &unstructured.Unstructured{}
			object.SetLabels(map[string]string{cluster.PackageLabel: "blog"})
			s.Releases[0].Latest.Objects = []*unstructured.Unstructured{object}
		}, refusal: "now belongs to the package blog"},
		"its own copy's release": {edit: func(_ *Request, s *Observed) {
			upgraded(s, kube.StatusDeployed)
			object := &unstructured.Unstructured{}
			object.SetLabels(map[string]string{cluster.PackageLabel: "shop", cluster.NamespaceOverrideLabel: "ns"})
			s.Releases[0].Latest.Objects = []*unstructured.Unstructured{object}
		}, refusal: "now belongs to the package shop, as deployed with the namespace ns"},
		"an upgrade that we left pending": {edit: func(_ *Request, s *Observed) {
			upgraded(s, "pending-upgrade")
			s.Receipts.Note(receipt.Underway{Releases: map[string]receipt.HelmOperation{"ns/web": {Revision: 2}}})
		}, reasons: "release"},
		"a CRD that lacks a field": {edit: func(_ *Request, s *Observed) {
			upgraded(s, kube.StatusDeployed)
			s.Releases[0].Losses = []drift.FieldLoss{{Fields: []drift.LostField{{Resource: settings, Name: "spec.size"}}}}
		}, refusal: "ConfigMap ns/settings (spec.size)"},
		"a later claim that is given up": {edit: func(r *Request, s *Observed) {
			meets(s, ownership.Operation{Stored: []kube.Ref{claim}}, claim, ownership.Object{Owner: "ns/web"})
			r.KeepData = false
		}, reasons: "release"},
		"a claim that has gone": {edit: func(_ *Request, s *Observed) {
			meets(s, ownership.Operation{Next: []kube.Ref{claim}}, settings, ownership.Object{})
		}, reasons: "release", warning: "without the data that they held: " + claim.String()},
		"a claim that came later": {edit: func(_ *Request, s *Observed) {
			meets(s, ownership.Operation{Stored: []kube.Ref{claim}}, claim, ownership.Object{Owner: "ns/web"})
		}, reasons: "release", kept: claim.String()},
		"a later object that another release now owns": {edit: func(_ *Request, s *Observed) {
			meets(s, ownership.Operation{Stored: []kube.Ref{settings}}, settings, ownership.Object{Owner: "ns/blog"})
		}, reasons: "release", warning: "now belongs to Helm release ns/blog"},
	} {
		t.Run(name, func(t *testing.T) {
			request, seen := atThePoint()
			row.edit(request, seen)
			p := For(*request, seen)
			if row.refusal != "" {
				assert.ErrorContains(t, p.Refusal, row.refusal)
				return
			}
			assert.NilError(t, p.Refusal)
			var reasons []string
			for _, reason := range p.Reasons {
				reasons = append(reasons, reason.Reason)
			}
			assert.Equal(t, strings.Join(reasons, ","), row.reasons)
			assert.Equal(t, strings.Join(p.Kept.Names(), ","), row.kept)
			assert.Equal(t, len(p.Warnings) > 0, row.warning != "", "%v", p.Warnings)
			assert.Assert(t, cmp.Contains(strings.Join(p.Warnings, "\n"), row.warning))
		})
	}
}

func TestOnlyAReceiptThatVouchedForTheRevisionVouchesForItsCopy(t *testing.T) {
	const input = "revision of ns/web"
	for pinned, want := range map[string]string{"1": "5", "2": "2"} {
		request, _ := atThePoint()
		request.Point.Receipts["web"].SetInput(input, pinned)
		assert.Assert(t, moved(request.Point, map[string]int{"ns/web": 5}).Receipts["web"].HasInput(input, want))
		assert.Assert(t, request.Point.Receipts["web"].HasInput(input, pinned), "the history's own entry is not edited")
	}
}
