package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestRemoteEveryModule(t *testing.T) {
	t.Parallel()
	registry, host := server.NewRegistry(t), server.NewHost(t)
	registry.Publish(t, fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: remote, version: 1.0.0}
documentation: {readme: README.md}
variables: [{name: MESSAGE}]
components:
  - name: remote
    required: true
    images: [` + fixture.ImageHost + `/apps/remote:1]
    manifests: [{name: remote, namespace: remote, files: [manifest.yaml]}]
`,
		"README.md":     "Read me.\n",
		"manifest.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: remote}, data: {message: "###ZARF_VAR_MESSAGE###"}}`,
	}, fixture.WithSBOMs()), "packages")
	initPackage := host.Share(t, fixture.FullInit(t))
	c := cluster.Fresh(t)

	for i, way := range []struct {
		name, vars string
		core       ansible.Core
		async      int
	}{
		{"as-root", remoteBecome + remoteNoPython, ansible.Default, 0},
		{"as-app", remoteAsApp + remotePipelined + remoteNoPython, ansible.Core214, 0},
		{"under-async", "", ansible.Default, 900},
	} {
		run := ansible.Playbook(t, tools.Root("e2e/testdata/remote/modules.yml"), ansible.With(way.core),
			ansible.Inventory(host.Inventory(way.name+way.vars)), ansible.Vars(ansible.Args{
				"kubeconfig_file": c.Kubeconfig(), "init_package": initPackage, "registry_mode": c.RegistryMode(), "limit": way.async,
				"source": "oci://" + registry.Address + "/packages/remote:1.0.0", "mirror": registry.Address + "/mirror",
			})).OK(t)
		task := func(module string) ansible.Task { return run.Task(t, "airgap.zarf."+module) }
		for _, module := range installModules(t) {
			assert.Assert(t, task(module).Status != ansible.Skipped, module)
		}
		task("zarf_stack").Is(t, ansible.OK)
		assert.Equal(t, task("zarf_kubectl").Text("zarf.output"), way.name)
		assert.Assert(t, is.Contains(task("zarf_package_info").Text("packages"), `"remote"`))
		if i > 0 {
			task("zarf_init").Is(t, ansible.OK)
			task("zarf_package_mirror_resources").Is(t, ansible.OK)
			continue
		}
		assert.Assert(t, is.Len(c.ReadyPods(t, "zarf", "app=docker-registry"), 1))
		for _, line := range []string{
			`component 3/4 zarf-registry: pushing images`, `downloading the package's layers`, `pushing images`,
			`component 1/1 remote: Helm \w+ of \S+`,
		} {
			assert.Check(t, is.Regexp(`(?m)^\[as-root\] `+line+` \(\d+:\d\d\)$`, run.Output))
		}
	}
}

// The package's last action waits until the test has read its step, so the step cannot have been printed at the end.
func TestProgressIsLive(t *testing.T) {
	t.Parallel()
	remoteOnEachCore(t, func(t *testing.T, core ansible.Option) {
		host := server.NewHost(t)
		pkg := host.Share(t, fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: progress, version: 1.0.0}
components:
  - {name: quick, required: true, actions: {onDeploy: {before: [{cmd: "true"}]}}}
  - {name: not-selected, actions: {onDeploy: {before: [{cmd: "true"}]}}}
  - {name: slow, required: true, actions: {onDeploy: {before: [{cmd: "until [ -e seen ]; do sleep 0.2; done"}]}}}
`}))
		hosts := map[string]string{
			"local":    " ansible_connection=local ansible_remote_tmp=" + t.TempDir(),
			"plain":    " status_file=status.json",
			"password": " ansible_user=guarded ansible_become_password=" + server.SudoPassword + remoteBecome,
		}
		var lines []string
		for name, vars := range hosts {
			lines = append(lines, name+vars)
		}
		started := ansible.Start(t, fmt.Sprintf(`
- hosts: all
  gather_facts: false
  tasks:
    - airgap.zarf.zarf_package_deploy:
        package: %s
        directory: %s
        status_file: "{{ status_file | default(omit) }}"
`, pkg, host.Path("tmp")), core, ansible.Inventory(host.Inventory(lines...)), ansible.Env("HOME="+host.Home("app"), "TMPDIR="+host.Path("tmp")))
		for name := range hosts {
			suite.Eventually(t, "the step of "+name, func() error {
				assert.Assert(t, !started.Exited(), started.Output(t))
				if !strings.Contains(started.Output(t), "["+name+"] component 2/2 slow: ") {
					return errors.New(started.Output(t))
				}
				return nil
			})
		}
		tools.WriteFiles(t, host.Path("tmp"), map[string]string{"seen": ""})
		run := started.Wait(t).OK(t)
		for name := range hosts {
			assert.Equal(t, strings.Count(run.Output, "["+name+"] component 1/2 quick: starting ("), 1, run.Output)
		}
		assert.Assert(t, is.Contains(tools.ReadFile(t, host.Path("tmp/status.json")), `"status":"completed"`))
		assert.Assert(t, is.Len(remoteGlob(t, host.Path("tmp/zarf-ansible-*")), 0))
	})
}
