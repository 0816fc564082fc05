package ownership

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/store/receipt"
)

// manifests reads the latest revision of each release once.
type manifests struct {
	client *kube.Client
	latest map[string]*kube.Release
}

// holds reports whether a release has the object. One that this user may not read is taken to have it.
func (m *manifests) holds(ctx context.Context, release string, ref kube.Ref) (_ bool, err error) {
	latest, read := m.latest[release]
	name := kube.ParseReleaseKey(release)
	// Marks that have lost their namespace name no release.
	if !read && name.Namespace != "" {
		if latest, err = m.client.LastRelease(ctx, name); kube.Denied(err) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		if m.latest == nil {
			m.latest = map[string]*kube.Release{}
		}
		m.latest[release] = latest
	}
	return latest != nil && latest.Find(ref) != nil, nil
}

// MayTake is for drift.Checker. With no option, a release takes what a stack moves to it, and what its own package
// has left behind, or a killed run was handing to it.
func MayTake(
	client *kube.Client, subject receipt.Subject, moving map[kube.Ref]string,
) func(context.Context, string, kube.Ref, *unstructured.Unstructured) (bool, error) {
	var mutex sync.Mutex
	stored := &manifests{client: client}
	return func(ctx context.Context, release string, ref kube.Ref, live *unstructured.Unstructured) (bool, error) {
		owner := kube.OwnerOf(live)
		switch {
		case owner == "" || owner == release:
			return false, nil
		case moving[ref] == release:
			return true, nil
		case SubjectOf(live) != subject && live.GetAnnotations()[kube.KeptForAnnotation] != release:
			return false, nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		isHeld, err := stored.holds(ctx, owner, ref)
		return !isHeld, err
	}
}
