package kube

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/base/textfile"
)

// Ref names one object, whatever version of its API it is read through.
type Ref struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// RefOf names an object as its own metadata does.
func RefOf(object *unstructured.Unstructured) Ref {
	kind := object.GroupVersionKind()
	return Ref{Group: kind.Group, Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

// clusterScoped lists the built-in kinds that packages commonly hold and that have no namespace.
var clusterScoped = []string{
	"APIService", "CSIDriver", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "IngressClass",
	"MutatingWebhookConfiguration", "Namespace", "PersistentVolume", "PriorityClass", "RuntimeClass", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
}

// GuessRef names an object of a release in namespace without asking a cluster, which Client.Locate does.
func GuessRef(object *unstructured.Unstructured, namespace string) Ref {
	ref := RefOf(object)
	ref.Namespace = cmp.Or(ref.Namespace, namespace)
	if slices.Contains(clusterScoped, ref.Kind) && (ref.Group == "" || strings.HasSuffix(ref.Group, ".k8s.io")) {
		ref.Namespace = ""
	}
	return ref
}

// Names reports whether an object in the manifest of a release in namespace is the one that r locates.
func (r Ref) Names(object *unstructured.Unstructured, namespace string) bool {
	if object.GetName() != r.Name {
		return false
	}
	guess := GuessRef(object, namespace)
	if r.Namespace == "" {
		guess.Namespace = ""
	}
	return guess == r
}

// Compare orders references as their names read.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.String(), other.String()), cmp.Compare(r.Group, other.Group))
}

// Strings reads each reference as String does.
func Strings(refs []Ref) []string {
	var names []string
	for _, ref := range refs {
		names = append(names, ref.String())
	}
	return names
}

// String reads as "Deployment shop/web", or "ClusterRole viewer".
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}

// Parse reads a stream of YAML documents. It drops empty ones and flattens lists, as Helm does.
func Parse(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	number := 1
	err := textfile.Objects([]byte(manifest), func(content map[string]any) (err error) {
		if objects, err = appendObjects(objects, content); err == nil {
			number++
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("document %d of the manifest: %w", number, err)
	}
	return objects, nil
}

func appendObjects(objects []*unstructured.Unstructured, content map[string]any) ([]*unstructured.Unstructured, error) {
	if len(content) == 0 {
		return objects, nil
	}
	object := &unstructured.Unstructured{Object: content}
	if object.GetKind() == "" || object.GetAPIVersion() == "" {
		return nil, errors.New("an object needs both apiVersion and kind")
	}
	items, isList := content["items"].([]any)
	if !isList || !strings.HasSuffix(object.GetKind(), "List") {
		return append(objects, object), nil
	}
	for _, item := range items {
		fields, ok := item.(map[string]any)
		if !ok {
			return nil, errors.New("a list holds an item that is not an object")
		}
		var err error
		if objects, err = appendObjects(objects, fields); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// Hash digests what the objects say. Their order, comments and layout do not count.
func Hash(objects []*unstructured.Unstructured) (string, error) {
	digests := make([]string, len(objects))
	for i, object := range objects {
		text, err := json.Marshal(object.Object)
		if err != nil {
			return "", fmt.Errorf("hashing %s: %w", RefOf(object), err)
		}
		digest := sha256.Sum256(text)
		digests[i] = string(digest[:])
	}
	slices.Sort(digests)
	digest := sha256.Sum256([]byte(strings.Join(digests, "")))
	return hex.EncodeToString(digest[:]), nil
}

// IsSecret reports whether the object is a Kubernetes Secret.
func (r Ref) IsSecret() bool { return r.Group == "" && r.Kind == "Secret" }

// Content copies what an object says, without its status and the server's bookkeeping.
// A Secret's stringData is folded into its data, as the server would.
func Content(object *unstructured.Unstructured) *unstructured.Unstructured {
	content := object.DeepCopy()
	delete(content.Object, "status")
	for _, field := range []string{
		"creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid",
	} {
		unstructured.RemoveNestedField(content.Object, "metadata", field)
	}
	if written, ok := content.Object["stringData"].(map[string]any); ok && RefOf(object).IsSecret() {
		data, _ := content.Object["data"].(map[string]any)
		if data == nil {
			data = map[string]any{}
		}
		for key, value := range written {
			if value == nil {
				value = ""
			}
			data[key] = base64.StdEncoding.EncodeToString(fmt.Append(nil, value))
		}
		content.Object["data"] = data
		delete(content.Object, "stringData")
	}
	return content
}
