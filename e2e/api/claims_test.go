package api

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// The tests in this file hold the product to single sentences of the manual.

// See "What goes" in docs/reference/removing.md.
func TestOnlyOurRemovalHeedsAKeepPolicySetByHand(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), "kept-by-hand"
	ansible.Direct(t, deployModule, ansible.Args{"package": fixture.Settings(t, name)}, ansible.On(c)).Is(t, ansible.Changed)
	c.Kubectl(t, "annotate", "configmap", name, "--namespace="+name, "helm.sh/resource-policy=keep").OK(t)
	ansible.Direct(t, "zarf_package_remove", ansible.Args{"package": name}, ansible.On(c)).Is(t, ansible.Changed)
	assert.Equal(t, c.ConfigMap(t, name, name)["message"], "hello")

	ansible.Direct(t, deployModule, ansible.Args{"package": fixture.Settings(t, name)}, ansible.On(c)).Is(t, ansible.Changed)
	c.Zarf(t, "package", "remove", name, "--confirm").OK(t)
	assert.Equal(t, c.Kubectl(t, "get", "configmap", name, "--namespace="+name, "--ignore-not-found").OK(t), "")
}

// See "Conflicts" in docs/reference/refusals.md.
func TestIgnoreDriftIsNoCureForAConflict(t *testing.T) {
	t.Parallel()
	c, name := cluster.SharedBare(t), "ignored-conflict"
	args := ansible.Args{"package": fixture.Settings(t, name), "ignore_drift": []ansible.Args{{"kind": "ConfigMap"}}}
	deploy := func() ansible.Task { return ansible.Direct(t, deployModule, args, ansible.On(c)) }
	deploy().Is(t, ansible.Changed)
	c.Kubectl(t, "patch", "configmap", name, "--namespace="+name, `--patch={"data": {"message": "closed"}}`).OK(t)
	deploy().Is(t, ansible.OK)
	args["set_variables"] = saying("welcome")
	deploy().Is(t, ansible.Failed, "conflict")
	args["set_variables"] = saying("closed")
	deploy().Is(t, ansible.Changed)
}

// See "Running zarf by hand" in docs/reference/troubleshooting.md.
func TestAProgramLinkedAsZarfIsZarf(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"zarf_multicall", deployModule, "zarf_init"} {
		link := filepath.Join(t.TempDir(), "zarf")
		assert.NilError(t, os.Symlink(ansible.Binary(t, program), link))
		run := func(args ...string) string {
			command := tools.Command(link, args...)
			command.Env = append(tools.Environment(t), "HOME="+t.TempDir(), "KUBECONFIG="+cluster.SharedBare(t).Kubeconfig())
			return strings.TrimSpace(tools.Run(t, command).OK(t))
		}
		assert.Equal(t, run("version"), tools.ZarfVersion(t))
		assert.Equal(t, run("tools", "kubectl", "get", "namespace/zarf", "--output=name"), "namespace/zarf")
	}
}
