package zarfinit

import (
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestPayloadStale(t *testing.T) {
	release := func(image string) *kube.Release {
		pod := map[string]any{"spec": map[string]any{"containers": []any{map[string]any{"image": image}}}}
		return &kube.Release{
			Config:  map[string]any{"proxy": map[string]any{"injector": map[string]any{"shasum": "running"}}},
			Objects: []*unstructured.Unstructured{{Object: map[string]any{"spec": map[string]any{"template": pod}}}},
		}
	}
	for name, test := range map[string]struct {
		storedSum string
		rendered  []*kube.Release
		want      bool
	}{
		"the same images":              {"running", []*kube.Release{release("registry:1")}, false},
		"a new image":                  {"running", []*kube.Release{release("registry:2")}, true},
		"after a rolled-back upgrade":  {"renewed", []*kube.Release{release("registry:1")}, true},
		"images that cannot be listed": {"running", nil, true},
	} {
		stored := state.InjectorInfo{PayLoadShaSum: test.storedSum}
		assert.Equal(t, payloadStale(stored, release("registry:1"), test.rendered), test.want, name)
	}
}
