package drift

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

// Fingerprint maps the JSON pointer of each part of a CRD to a digest.
// A live CRD can be held against it without the package.
type Fingerprint map[string]string

// Fingerprints holds those of a chart's crds folder, by the CRD's name.
type Fingerprints map[string]Fingerprint

// FingerprintsOf reads a release's crds folder.
func FingerprintsOf(release *kube.Release) Fingerprints {
	prints := Fingerprints{}
	for _, object := range release.CRDs {
		if object.GroupVersionKind() == crdKind {
			prints[object.GetName()] = fingerprintOf(object)
		}
	}
	return prints
}

// fingerprintOf fills in the server's defaults first. A CRD that does not parse has no parts, and its dry run says why.
func fingerprintOf(object *unstructured.Unstructured) Fingerprint {
	var crd apiextensionsv1.CustomResourceDefinition
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd) != nil {
		return Fingerprint{}
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&crd)
	parts := map[string]any{
		"/spec/names": crd.Spec.Names, "/spec/scope": crd.Spec.Scope, "/spec/versions": crd.Spec.Versions,
	}
	// Operators add a webhook to a CRD that has none, and give it its CA.
	if webhook := crd.Spec.Conversion.Webhook; webhook != nil && webhook.ClientConfig != nil {
		webhook.ClientConfig.CABundle = nil
		parts["/spec/conversion"] = webhook
	}
	for pointer, texts := range map[string]map[string]string{
		"/metadata/labels": crd.Labels, "/metadata/annotations": crd.Annotations,
	} {
		for key, text := range texts {
			parts[below(pointer, key)] = text
		}
	}
	digests := Fingerprint{}
	for pointer, part := range parts {
		text, _ := json.Marshal(part) // It came from JSON.
		digests[pointer] = fmt.Sprintf("%.8x", sha256.Sum256(text))
	}
	return digests
}

// differences lists the parts that a live CRD lacks or has otherwise.
func (f Fingerprint) differences(live *unstructured.Unstructured) []string {
	actual := fingerprintOf(live)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(pointer string) bool {
		return f[pointer] == actual[pointer]
	})
}

// asStored gives the same parts as the server would store them. An older one drops the fields that it does not know.
func (f Fingerprint) asStored(stored *unstructured.Unstructured) Fingerprint {
	actual := fingerprintOf(stored)
	maps.DeleteFunc(actual, func(pointer, _ string) bool { return f[pointer] == "" })
	return actual
}
