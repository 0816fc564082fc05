package e2e

import (
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// As in api/findings_test.go, this reproduces a draft in findings/ with the plain zarf. It needs the agent.
func TestFindingRepeatDeployBreaksABarePod(t *testing.T) {
	t.Parallel()
	c, name, upstream := cluster.Shared(t), cluster.Unique("findings-pod"), fixture.ImageHost+"/apps/findings-pod:1"
	t.Cleanup(func() { c.Kubectl(t, "delete", "namespace", name, "--wait=false", "--ignore-not-found").OK(t) })
	pkg := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: NAME}\ncomponents:\n  - name: app\n    required: true\n    images: [" + upstream + "]\n" +
			"    manifests: [{name: pod, namespace: NAME, noWait: true, files: [pod.yaml]}]\n",
		"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {terminationGracePeriodSeconds: 0, containers: [{name: web, image: '" + upstream + "'}]}\n",
	}, fixture.Replace("NAME", name))
	imageAfterDeploy := func() string {
		c.Zarf(t, "package", "deploy", pkg, "--confirm").OK(t)
		return c.Kubectl(t, "get", "pod/web", "--namespace="+name, "--output=jsonpath={.spec.containers[0].image}").OK(t)
	}
	assert.Assert(t, is.Contains(imageAfterDeploy(), "findings-pod:1-zarf-"))
	assert.Equal(t, imageAfterDeploy(), upstream)
}
