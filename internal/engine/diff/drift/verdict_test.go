package drift

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	check "gotest.tools/v3/assert/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestJudgingARejection(t *testing.T) {
	const secret = "88273645091"
	faulty := func(fault *field.Error) *apierrors.StatusError {
		return apierrors.NewInvalid(schema.GroupKind{}, "web", field.ErrorList{fault})
	}
	denied := func(message string) *apierrors.StatusError {
		return apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "web", errors.New(message))
	}
	spec := field.NewPath("spec")
	badValue := faulty(field.Invalid(spec, secret, "must be a DNS label"))
	immutable := faulty(field.Invalid(spec, map[string]string{"key": secret}, "field is immutable"))
	portTaken := faulty(field.Invalid(spec, 30000, "provided port is already allocated"))
	wrongType := &apierrors.StatusError{ErrStatus: metav1.Status{
		Code: 500, Message: "failed to create typed patch object (shop/web; /v1, Kind=Pod): .spec.x: expected string, got &value.valueUnstructured{Value:" + secret + "}",
	}}
	after := func(action Action, group, kind, name string) circumstances {
		return circumstances{changes: []Change{{Action: action, Ref: kube.Ref{Group: group, Kind: kind, Name: name}}}}
	}
	hook := func(spec string) circumstances {
		return circumstances{hooks: []*unstructured.Unstructured{object(t, "v1 Pod", "spec: "+spec)}}
	}
	actions := circumstances{Unknowns: Unknowns{Actions: true}}

	for name, c := range map[string]struct {
		kind, body      string
		refusal         *apierrors.StatusError
		update, inexact bool
		before          circumstances
		refused, warned string
	}{
		"a bad value":                  {refusal: badValue, refused: "spec: Invalid value: must be a DNS label. Correct the package"},
		"a bad value, after actions":   {refusal: badValue, before: actions, refused: "DNS label"},
		"a stand-in":                   {refusal: badValue, body: "spec: {x: unknown-x" + MarkerSuffix + "}", warned: "real output of an action"},
		"an encoded stand-in":          {refusal: badValue, kind: "v1 Secret", body: "data: {x: eC1mcm9tLWFjdGlvbg==}", warned: "real output of an action"},
		"an invented state":            {refusal: badValue, before: circumstances{Unknowns: Unknowns{State: true}}, warned: "an init has yet to write"},
		"a wrong type":                 {refusal: wrongType, refused: ".spec.x: expected string. Correct"},
		"a CRD that an action changes": {refusal: wrongType, kind: "example.test/v1 Widget", before: actions, warned: "actions clears the way"},
		"a Pod's diff":                 {refusal: faulty(field.Forbidden(spec, "may not change fields\n- "+secret)), update: true, refused: "Delete it"},
		"an immutable StatefulSet":     {refusal: immutable, kind: "apps/v1 StatefulSet", update: true, refused: "--cascade=orphan"},
		"an immutable claim":           {refusal: immutable, kind: "v1 PersistentVolumeClaim", update: true, refused: "Retain"},
		"an immutable volume":          {refusal: immutable, kind: "v1 PersistentVolume", update: true, refused: "Retain"},
		"an immutable CRD":             {refusal: immutable, kind: "apiextensions.k8s.io/v1 CustomResourceDefinition", update: true, refused: "first save them"},
		"immutable, after actions":     {refusal: immutable, update: true, before: actions, warned: "actions clears the way"},
		"after a hook with rights":     {refusal: immutable, update: true, before: hook("{serviceAccountName: cleaner}"), warned: "hooks clears the way"},
		"after a hook with none":       {refusal: immutable, update: true, before: hook("{}"), refused: "immutable"},
		"before a handover":            {refusal: badValue, update: true, inexact: true, warned: "what Helm does"},
		"a port in use":                {refusal: portTaken, refused: "Free the port"},
		"a port that may be freed":     {refusal: portTaken, before: after(Delete, "", "Service", "old"), warned: "other changes"},
		"a policy":                     {refusal: denied("violates PodSecurity"), before: after(Create, "", "ConfigMap", "web"), refused: "violates PodSecurity"},
		"a quota that changes":         {refusal: denied("exceeded quota"), before: after(Update, "", "ResourceQuota", "all"), warned: "other changes"},
		"a packaged account":           {refusal: denied(`serviceaccount "runner" not found`), before: after(Create, "", "ServiceAccount", "runner")},
		"another's account":            {refusal: denied(`serviceaccount "runner" not found`), warned: "an earlier task"},
		"a webhook that is down":       {refusal: apierrors.NewInternalError(errors.New(`failed calling webhook "a"`)), warned: "could not be validated"},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := object(t, cmp.Or(c.kind, "v1 Pod"), c.body)
			rejected := rejection{target: target{ref: kube.RefOf(manifest), manifest: manifest, release: &kube.Release{}}, refusal: c.refusal, inexact: c.inexact}
			if c.update {
				rejected.update = &outcome{before: manifest, after: manifest, paths: []string{"/spec/x"}}
			}
			var report Report
			report.judge(rejected, c.before)
			for _, said := range [][2]string{{strings.Join(report.Refusals, ""), c.refused}, {strings.Join(report.Warnings, ""), c.warned}} {
				assert.Assert(t, check.Contains(said[0], said[1]))
				assert.Assert(t, (said[0] == "") == (said[1] == "") && !strings.Contains(said[0], secret), said[0])
			}
		})
	}
}

func TestAnUpdateThatUndoesTheAgentsWork(t *testing.T) {
	pod := func(image string) *unstructured.Unstructured {
		return object(t, "v1 Pod", "spec: {containers: [{name: a, image: '"+image+"'}]}")
	}
	for name, c := range map[string]struct {
		image, agent string
		undone       int
	}{
		"an upstream name":             {image: "example.test/web:1", undone: 1},
		"another tag in zarf's own":    {image: "127.0.0.1:31999/web:2"},
		"a package that has opted out": {image: "example.test/web:1", agent: "ignore"},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := pod(c.image)
			manifest.SetLabels(map[string]string{"zarf.dev/agent": c.agent})
			result := outcome{before: pod("127.0.0.1:31999/web:1-zarf-1"), after: manifest, paths: []string{"/spec/containers/0/image"}}
			assert.Equal(t, len(target{ref: kube.RefOf(manifest), manifest: manifest}.undoneRewrites(result)), c.undone)
		})
	}
}

func TestTheCureForAControllersConflictSettles(t *testing.T) {
	conflict := Conflict{Ref: kube.Ref{Kind: "APIService", Name: "v1.a"}, Field: ".spec.caBundle", Pointer: "/spec/caBundle", Owner: "cainjector"}
	assert.ErrorContains(t, (&Report{Conflicts: []Conflict{conflict}}).Err(), `ignore_drift: [{kind: APIService, name: "v1.a", paths: ["/spec/caBundle"]}]`)
	conflict.Owner = "kubectl-edit"
	assert.Equal(t, howToSettle([]Conflict{conflict}), "")
}
