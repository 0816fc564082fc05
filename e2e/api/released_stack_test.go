package api

import (
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Each folder in testdata/released/stacks holds the packages of a named stack, and what one release left in a cluster
// when it deployed the stack with shop 1.0.0, and then with shop 1.1.0.
const (
	savedDatabase  = "db.tar.zst"
	savedFirstShop = "shop-1.0.0.tar.zst"
	savedNextShop  = "shop-1.1.0.tar.zst"
)

// releasedStack is the task that every release ran, so it cannot change. The shop imports an output of the database.
func releasedStack(t *testing.T, c *cluster.Cluster, folder, shop string) stackTask {
	t.Helper()
	return newStack(t, c,
		ansible.Args{"path": filepath.Join(folder, savedDatabase), "outputs": []string{"DB_HOST"}},
		ansible.Args{"path": shop, "imports": ansible.Args{"MESSAGE": "db.DB_HOST"}},
	).with(ansible.Args{"name": "platform"})
}

// With E2E_SAVE_RELEASE set to a released multicall program, this first saves what that leaves.
func TestAStackThatAReleaseConvergedIsOKAndGoesBack(t *testing.T) {
	t.Parallel()
	if program := os.Getenv("E2E_SAVE_RELEASE"); program != "" {
		saveReleasedStack(t, program)
	}
	folders, err := filepath.Glob(tools.Root("e2e/api", releasedFolder, "stacks/*"))
	assert.Assert(t, err == nil && len(folders) > 0, err)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			c := cluster.FreshBare(t)
			restore(t, c, folder)
			edition := func() string { return c.ConfigMap(t, "shop", "edition")["text"] }
			saved := releasedStack(t, c, folder, filepath.Join(folder, savedNextShop))
			saved.check(t).Is(t, ansible.OK)
			inherited := saved.apply(t).Is(t, ansible.OK)
			assert.Equal(t, inherited.Text("zarf.packages.0.outputs.DB_HOST"), "db.svc")
			saved.audited(t).Is(t, ansible.OK)

			t.Log("a release that fails is undone")
			broken := member{name: "shop", objects: editionOf("third"), actions: "{onDeploy: {after: [{cmd: exit 1}]}}"}
			failing := releasedStack(t, c, folder, broken.build(t, fixture.Version("2.0.0")))
			failing.with(ansible.Args{"rollback_on_failure": true}).apply(t).Is(t, ansible.Failed)
			assert.Equal(t, edition(), "second")
			saved.audited(t).Is(t, ansible.OK)

			t.Log("the history leads back to the first version, whose own task is then ok")
			ansible.Direct(t, "zarf_package_rollback", ansible.Args{"package": "shop", "to_version": "1.0.0"}, ansible.On(c)).Is(t, ansible.Changed)
			assert.Equal(t, edition()+" "+saved.message(t, "shop"), "first db.svc")
			releasedStack(t, c, folder, filepath.Join(folder, savedFirstShop)).check(t).Is(t, ansible.OK)
		})
	}
}

func editionOf(text string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: edition}, data: {text: " + text + "}}\n"
}

func saveReleasedStack(t *testing.T, program string) {
	t.Helper()
	files := map[string]string{}
	for name, path := range map[string]string{
		savedDatabase:  member{name: "db", actions: "{onDeploy: {after: [{cmd: echo db.svc, setVariables: [{name: DB_HOST}]}]}}"}.build(t),
		savedFirstShop: member{name: "shop", objects: editionOf("first")}.build(t),
		savedNextShop:  member{name: "shop", objects: editionOf("second")}.build(t, fixture.Version("1.1.0")),
	} {
		files[name] = tools.ReadFile(t, path)
	}
	c, folder := initialisedBare(t), t.TempDir()
	tools.WriteFiles(t, folder, files)
	for _, shop := range []string{savedFirstShop, savedNextShop} {
		convergeWith(t, program, c, "zarf_stack", releasedStack(t, c, folder, filepath.Join(folder, shop)).args)
	}
	files[savedObjects] = objectsOf(t, c, "db", "shop")
	saveCluster(t, program, "stacks", files)
}
