package render

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-dev/zarf/src/pkg/cluster"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/diff/drift"
)

// postRenderer edits Helm's output as zarf's does, but only lists the namespaces that zarf's creates.
type postRenderer struct {
	scope      *scope
	namespaces []*unstructured.Unstructured
}

func newPostRenderer(s *scope, namespace string) *postRenderer {
	p := &postRenderer{scope: s}
	p.needNamespace(namespace)
	return p
}

// Run implements Helm's PostRenderer.
func (p *postRenderer) Run(rendered *bytes.Buffer) (*bytes.Buffer, error) {
	text, err := p.scope.substitute(rendered.String())
	if err != nil {
		return nil, err
	}
	if err := textfile.Bounded([]byte(text)); err != nil {
		return nil, err
	}
	hooks, documents, err := releaseutil.SortManifests(map[string]string{"chart.yaml": text},
		nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	out := &bytes.Buffer{}
	for _, hook := range hooks {
		out.WriteString("---\n" + hook.Manifest + "\n")
	}
	for _, document := range documents {
		edited, err := p.edit(document.Content)
		if err != nil {
			return nil, err
		}
		if edited != nil {
			out.WriteString("---\n" + string(edited) + "\n")
		}
	}
	return out, nil
}

// edit returns nil for a document that Helm does not get to keep.
func (p *postRenderer) edit(document string) ([]byte, error) {
	if !strings.HasSuffix(document, "\n") {
		document += "\n"
	}
	object := &unstructured.Unstructured{}
	err := textfile.Objects([]byte(document), func(content map[string]any) error {
		object.Object = content
		if object.GetKind() == "" {
			return errors.New("an object has no kind; give each document of a manifest its apiVersion and kind")
		}
		return nil
	})
	if err != nil || len(object.Object) == 0 {
		return nil, err
	}
	if object.IsList() && strings.HasSuffix(object.GetKind(), "List") {
		return nil, refuse("zarf cannot deploy a %s: it gives the list labels, which a list may not have. "+
			"Write kind: List with apiVersion: v1, or make each item a document of its own", object.GetKind())
	}
	if err := p.label(object); err != nil {
		return nil, fmt.Errorf("labelling %s: %w", kube.RefOf(object), err)
	}
	if object.GetKind() == "Namespace" {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", helmFileAnnotation)
		object.SetLabels(cluster.AdoptZarfManagedLabels(object.GetLabels()))
		p.namespaces = append(slices.DeleteFunc(p.namespaces, named(object.GetName())), object)
		return nil, nil
	}
	p.needNamespace(object.GetNamespace())
	return textfile.Marshal(object)
}

// helmFileAnnotation is Helm's note to itself while objects are with a post-renderer.
const helmFileAnnotation = "postrenderer.helm.sh/postrender-filename"

func named(name string) func(*unstructured.Unstructured) bool {
	return func(object *unstructured.Unstructured) bool { return object.GetName() == name }
}

func (p *postRenderer) needNamespace(name string) {
	if name == "" || slices.ContainsFunc(p.namespaces, named(name)) {
		return
	}
	namespace := drift.BareNamespace(name)
	namespace.SetLabels(cluster.AdoptZarfManagedLabels(nil))
	p.namespaces = append(p.namespaces, namespace)
}

var (
	ownLabels        = []string{"metadata", "labels"}
	podLabels        = []string{"spec", "template", "metadata", "labels"}
	cronJobPodLabels = slices.Concat([]string{"spec", "jobTemplate"}, podLabels)
)

func (p *postRenderer) label(object *unstructured.Unstructured) error {
	in := p.scope.in
	ours := map[string]string{cluster.PackageLabel: in.Package.Metadata.Name}
	if in.Namespace != "" {
		ours[cluster.NamespaceOverrideLabel] = in.Namespace
	}
	// GetLabels drops a set of labels that are not all strings, as it does for zarf.
	object.SetLabels(object.GetLabels())
	if err := addLabels(object, ownLabels, ours); err != nil {
		return err
	}
	_, hasPodLabels, err := unstructured.NestedStringMap(object.Object, podLabels...)
	if err == nil && hasPodLabels {
		err = addLabels(object, podLabels, ours)
	}
	if path := agentLabels(object); err == nil && path != nil && in.Connected && in.State.AgentIsConfigured() {
		err = addLabels(object, path, map[string]string{cluster.AgentLabel: "ignore"})
	}
	return err
}

func addLabels(object *unstructured.Unstructured, path []string, extra map[string]string) error {
	present, _, err := unstructured.NestedStringMap(object.Object, path...)
	if err != nil {
		return err
	}
	labels := map[string]string{}
	maps.Copy(labels, present)
	maps.Copy(labels, extra)
	return unstructured.SetNestedStringMap(object.Object, labels, path...)
}

// agentLabels is the path of the labels that zarf's agent reads for this object, or nil if it leaves the object alone.
func agentLabels(object *unstructured.Unstructured) []string {
	switch object.GroupVersionKind().GroupKind().String() {
	case "Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch":
		return podLabels
	case "CronJob.batch":
		return cronJobPodLabels
	case "Pod", "Application.argoproj.io", "ApplicationSet.argoproj.io", "AppProject.argoproj.io",
		"GitRepository.source.toolkit.fluxcd.io", "OCIRepository.source.toolkit.fluxcd.io",
		"HelmRepository.source.toolkit.fluxcd.io":
		return ownLabels
	case "Secret":
		if object.GetLabels()["argocd.argoproj.io/secret-type"] == "repository" {
			return ownLabels
		}
	}
	return nil
}
