package zarfinit

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/gitea"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
)

func TestCheckGitPassword(t *testing.T) {
	rendered := func(inValues, inEnv string) []*kube.Release {
		objects, err := kube.Parse(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: gitea},
  spec: {template: {spec: {initContainers: [{env: [{name: GITEA_ADMIN_PASSWORD, ` + inEnv + `}]}]}}}}`)
		assert.NilError(t, err)
		release := &kube.Release{Name: gitea.ReleaseName, Config: map[string]any{}, Objects: objects}
		assert.NilError(t, gitea.SetAdminPassword(release, inValues))
		return []*kube.Release{release}
	}
	const fromSecret = "valueFrom: {secretKeyRef: {name: admin, key: password}}"
	for name, c := range map[string]struct {
		password string
		rendered []*kube.Release
		want     error
	}{
		"a plain one":             {"a$b", nil, nil},
		"expanded by the kubelet": {"a$$b", rendered("a$$b", "value: a$$b"), errUnfitPassword},
		"escaped by the chart":    {"a$$b", rendered("a$$b", "value: a$$$$b"), nil},
		"taken from a Secret":     {"a$$b", rendered("a$$b", fromSecret), nil},
		"read as an escape":       {`a\tb`, rendered("a\tb", fromSecret), errUnfitPassword},
		"with no render":          {`a"b`, nil, errUnfitPassword},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, checkGitPassword(c.password, c.rendered), c.want) })
	}
}
