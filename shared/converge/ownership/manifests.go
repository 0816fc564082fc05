package ownership

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
)

// manifests reads the latest revision of each release once.
type manifests struct {
	client *kube.Client
	latest map[string]*kube.Release
}

// holds reports whether a release has the object. One that this user may not read is taken to have it.
func (m *manifests) holds(ctx context.Context, release string, ref kube.Ref) (_ bool, err error) {
	latest, read := m.latest[release]
	if !read {
		namespace, name, _ := strings.Cut(release, "/")
		if latest, err = m.client.LastRelease(ctx, namespace, name); kube.Denied(err) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		if m.latest == nil {
			m.latest = map[string]*kube.Release{}
		}
		m.latest[release] = latest
	}
	return latest != nil && slices.ContainsFunc(latest.Objects, func(object *unstructured.Unstructured) bool { return names(latest, object, ref) }), nil
}

// names reports whether an object of a release's manifest is the one that ref locates.
func names(release *kube.Release, object *unstructured.Unstructured, ref kube.Ref) bool {
	guess := kube.GuessRef(object, release.Namespace)
	if ref.Namespace == "" {
		guess.Namespace = ""
	}
	return guess == ref
}
