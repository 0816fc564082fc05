package api

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestDriftOnAHostWithNoCluster(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pkg := fixture.Package(t, tools.Root("e2e/testdata/drift/host"), fixture.Replace("PKG", "drift-host"))
	vars := ansible.Args{"dir": dir, "message": "hello", "pkg": pkg}
	converges := func(phrases ...string) {
		t.Helper()
		run := ansible.Tasks(t, `
- name: check
  check_mode: true
  airgap.zarf.zarf_package_deploy: &task {package: "{{ pkg }}", directory: "{{ dir }}", set_variables: {MESSAGE: "{{ message }}"}}
- {name: apply, airgap.zarf.zarf_package_deploy: *task}
- {name: again, airgap.zarf.zarf_package_deploy: *task}`, ansible.Vars(vars), ansible.Diff())
		for _, name := range []string{"check", "apply"} {
			reasons := run.Task(t, name).Is(t, ansible.Changed).Text("zarf.reasons")
			for _, phrase := range phrases {
				assert.Check(t, cmp.Contains(reasons, phrase))
			}
		}
		run.Task(t, "again").Is(t, ansible.OK)
		assert.Equal(t, tools.ReadFile(t, dir, "link"), vars["message"].(string)+"\n")
		assert.Equal(t, tools.ReadFile(t, dir, "out/conf.d/log.conf"), "level = info\n")
	}
	converges()
	vars["message"] = "goodbye"
	converges("MESSAGE")

	out := filepath.Join(dir, "out")
	assert.NilError(t, errors.Join(os.Chmod(out+"/motd", 0o666), os.Remove(out+"/conf.d/log.conf"), os.Remove(dir+"/link"), os.Symlink("conf.d", dir+"/link")))
	converges("motd has mode 0666", "log.conf is missing", "link points to conf.d")
	assert.Equal(t, strings.Count(tools.ReadFile(t, dir, "actions.log"), "ran"), 3)
}

const driftWholePlay = `
- {name: init, airgap.zarf.zarf_init: {init_package: "{{ init }}", components: git-server}}
- {name: crd, airgap.zarf.zarf_package_deploy: {package: "{{ crd }}"}}
- {name: user, airgap.zarf.zarf_package_deploy: {package: "{{ user }}"}}
- {name: app, airgap.zarf.zarf_package_deploy: {package: "{{ app }}"}}
- {name: charts, airgap.zarf.zarf_package_deploy: {package: "{{ charts }}"}}`

func TestDriftWholePlayChecksOnAnEmptyCluster(t *testing.T) {
	t.Parallel()
	part := func(name, without string) string {
		line := "      - {name: " + without + ", namespace: PKG, files: [" + without + ".yaml], serverSideApply: auto}\n"
		return fixture.Package(t, tools.Root("e2e/testdata/drift/objects"), fixture.Replace(line, ""),
			fixture.Replace("{name: PKG,", "{name: "+name+","), fixture.Replace("PKG", "shop"))
	}
	vars := ansible.Vars(ansible.Args{
		"init": fixture.FullInit(t), "crd": part("crd", "objects"), "user": part("user", "crd"), "app": fixture.App(t, "app"),
		"charts": fixture.Package(t, tools.Root("e2e/testdata/drift/range"), fixture.Replace("PKG", "range")),
	})
	auditor := cluster.FreshBare(t).NewUser(t)

	run := ansible.Tasks(t, driftWholePlay, vars, ansible.On(auditor), ansible.Check(), ansible.Diff()).OK(t)
	for name, object := range map[string]string{
		"init": "Deployment zarf/agent-hook", "crd": "Namespace shop", "user": "Widget shop/main", "app": "Deployment app/app", "charts": "ConfigMap range/renamed",
	} {
		assert.Assert(t, cmp.Contains(run.Task(t, name).Is(t, ansible.Changed).Text("diff"), object+" (created)"))
	}
	assert.Assert(t, cmp.Contains(run.Task(t, "init").Text("warnings"), "The cluster has no StorageClass"))
	assert.Assert(t, strings.Contains(run.Task(t, "charts").Text("diff"), "incomplete"))
	assert.Equal(t, len(auditor.Writes(t)), 0)
}
