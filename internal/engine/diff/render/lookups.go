package render

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

type lookupFunc = func(apiVersion, kind, namespace, name string) (map[string]any, error)

// noteLookups records what a release's chart looks up, and what it makes of that.
func (r *Renderer) noteLookups(s *scope, release *Release) {
	if r.in.Client == nil || s.helm.capabilities == nil || !s.helm.mayLookUp() {
		return
	}
	noted := &kube.Lookups{Format: kube.LookupsFormat}
	release.Steady = steadyRender(s.helm, func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		question := kube.Lookup{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
		found, answered, err := lookUpOthers(r.in.Client, question, &release.Release, s.stored)
		if r.in.Secrets.Contains(namespace) || r.in.Secrets.Contains(name) {
			answered = kube.Lookup{}
		}
		if !slices.Contains(noted.Asked, answered) {
			noted.Asked = append(noted.Asked, answered)
		}
		return found, err
	})
	noted.Render = release.Steady.Digest
	release.Capabilities.Lookups = noted
	if earlier := r.in.Capabilities[release.Key()]; r.in.KeepSalts && earlier.Lookups == nil {
		release.Unanswered = steadyRender(s.helm, func(_, _, _, _ string) (map[string]any, error) {
			return map[string]any{}, nil
		})
	}
}

// mayLookUp reads the values too, which a chart can run as templates.
func (h helmRun) mayLookUp() bool {
	return mayLookUp(h.chart) || kube.MentionsLookup(fmt.Append(nil, h.values))
}

func mayLookUp(chart *chartv2.Chart) bool {
	mentions := func(file *common.File) bool { return kube.MentionsLookup(file.Data) }
	return slices.ContainsFunc(chart.Templates, mentions) || slices.ContainsFunc(chart.Files, mentions) ||
		kube.MentionsLookup(fmt.Append(nil, chart.Values)) || slices.ContainsFunc(chart.Dependencies(), mayLookUp)
}

// AnsweredAnew repeats the lookups of a stored release, and returns those that have another answer.
func AnsweredAnew(client *kube.Client, stored *kube.Release, asked []kube.Lookup) (changed []kube.Lookup, _ error) {
	for _, earlier := range asked {
		if earlier.Kind == "" {
			changed = append(changed, earlier)
			continue
		}
		_, now, err := lookUpOthers(client, earlier, stored)
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("looking up %s for the chart of Helm %s: %w", earlier, stored, err)
		}
		if now != earlier {
			changed = append(changed, earlier)
		}
	}
	return changed, nil
}

// lookUpOthers is Helm's lookup, but for the objects of some revisions of one release.
func lookUpOthers(
	client *kube.Client, question kube.Lookup, own ...*kube.Release,
) (map[string]any, kube.Lookup, error) {
	lookup := engine.NewLookupFunction(client.Config)
	found, err := lookup(question.APIVersion, question.Kind, question.Namespace, question.Name)
	question.Answer = ""
	if err != nil || len(found) == 0 {
		return found, question, err
	}
	items, isList := found["items"].([]any)
	if question.Name != "" || !isList {
		items = []any{found}
	}
	var versions []string
	items = slices.DeleteFunc(items, func(item any) bool {
		content, _ := item.(map[string]any)
		object := &unstructured.Unstructured{Object: content}
		if slices.ContainsFunc(own, func(release *kube.Release) bool { return isOwn(release, object) }) {
			return true
		}
		versions = append(versions, string(object.GetUID()), object.GetResourceVersion())
		return false
	})
	switch {
	case question.Name == "":
		found["items"] = items
		delete(found, "metadata") // It has the whole cluster's version.
	case len(items) == 0:
		found = map[string]any{}
	}
	if len(versions) > 0 {
		question.Answer = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, versions)))
	}
	return found, question, nil
}

// isOwn covers the release's objects, its hooks, and Helm's own record of it.
func isOwn(release *kube.Release, live *unstructured.Unstructured) bool {
	if release == nil {
		return false
	}
	ref := kube.RefOf(live)
	isIt := func(object *unstructured.Unstructured) bool { return ref.Names(object, release.Namespace) }
	isRevision := ref.IsSecret() && ref.Namespace == release.Namespace &&
		live.GetLabels()["owner"] == "helm" && live.GetLabels()["name"] == release.Name
	return isRevision || release.Owns(live) ||
		slices.ContainsFunc(release.Objects, isIt) || slices.ContainsFunc(release.Hooks, isIt)
}
