package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// The first has a home in the password file, which does not exist. The second is not in that file.
const nobodyID, strangerID = "65534", "54321"

// homeless is an unprivileged user with a /var/tmp of its own. An empty home leaves HOME unset.
type homeless struct{ id, home, varTmp string }

func (h homeless) run(t *testing.T, module string, args ansible.Args, options ...ansible.Option) ansible.Task {
	t.Helper()
	direct := ansible.DirectCommand(t, module, args, options...)
	cmd := tools.Command("unshare", "--mount", "--map-root-user", "sh", "-c",
		`mount --bind "$0" /var/tmp && exec unshare --map-user="$1" --map-group="$1" "$2"`, h.varTmp, h.id, direct.Path)
	cmd.Dir, cmd.Stdin = direct.Dir, direct.Stdin
	cmd.Env = slices.DeleteFunc(direct.Env, func(entry string) bool { return strings.HasPrefix(entry, "HOME=") })
	if h.home != "" {
		cmd.Env = append(cmd.Env, "HOME="+h.home)
	}
	answer := ansible.Answer(t, tools.Run(t, cmd))
	assert.Check(t, cmp.Len(sourceFiles(t, cmd.Dir), 0), "%s left files in its working directory", module)
	return answer
}

func (h homeless) converge(t *testing.T, module string, args ansible.Args, options ...ansible.Option) {
	t.Helper()
	h.run(t, module, args, options...).Is(t, ansible.Changed)
	h.run(t, module, args, options...).Is(t, ansible.OK)
}

func folderWithMode(t *testing.T, mode os.FileMode) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "home")
	assert.NilError(t, os.Mkdir(folder, mode))
	return folder
}

func TestFaultsNoHomeAndABrokenKubeconfig(t *testing.T) {
	t.Parallel()
	registry, folder := server.NewRegistry(t), t.TempDir()
	registry.Publish(t, fixture.App(t, "podinfo"), "packages")
	onHost := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: homeless}
components:
  - name: action
    required: true
    actions:
      onDeploy: &action {before: [{cmd: 'test -n "$HOME" && ./zarf tools kubectl version --client'}]}
      onRemove: *action
  - name: dotfile
    files: [{source: dotfile, target: ~/.dotfile}]
`, "dotfile": "text"})
	tools.WriteFiles(t, folder, map[string]string{"kubeconfig": "contexts: [{name: a}, {name: b}]\n"})
	broken := ansible.Env("KUBECONFIG=" + filepath.Join(folder, "kubeconfig"))
	source := ansible.Args{"package": "oci://" + registry.Address + "/packages/podinfo:1.0.0", "plain_http": true}

	for name, h := range map[string]homeless{
		"unknown-user": {id: strangerID},
		"missing":      {id: nobodyID},
		"read-only":    {id: strangerID, home: folderWithMode(t, 0o500)},
		"closed":       {id: strangerID, home: folderWithMode(t, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			h.varTmp = t.TempDir()
			h.run(t, "zarf_package_inspect", source, broken).Is(t, ansible.OK)
			h.run(t, "zarf_kubectl", ansible.Args{"args": "version,--client"}, broken).Is(t, ansible.OK)
			h.converge(t, pullModule, sourceWith(source, "output_directory", t.TempDir()), broken)
			h.converge(t, mirrorModule, sourceWith(source, "registry_url", registry.Address+"/"+name), broken)
			h.converge(t, deployModule, ansible.Args{"package": onHost}, broken)
			h.converge(t, removeModule, ansible.Args{"package": onHost, "components": "action"}, broken)
		})
	}

	stranger := homeless{id: strangerID, varTmp: t.TempDir()}
	stranger.run(t, deployModule, ansible.Args{"package": onHost, "components": "dotfile"}).Is(t, ansible.Failed, "no home folder; set HOME")
	stranger.run(t, "zarf_kubectl", ansible.Args{"args": "get,pods"}, broken).Is(t, ansible.Failed, "no current context")

	pkg := fixture.Copy(t, fixture.App(t, "podinfo"))
	ansible.Module(t, mirrorModule, ansible.Args{"package": "~/" + filepath.Base(pkg), "plain_http": true, "registry_url": registry.Address + "/missing"},
		ansible.Keywords(ansible.Args{"environment": ansible.Args{"HOME": filepath.Dir(pkg)}})).Is(t, ansible.OK)
}

func TestFaultsNoHomeOnACluster(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("faults-homeless")
	stranger, on := homeless{id: strangerID, varTmp: t.TempDir()}, ansible.On(c)
	stranger.converge(t, deployModule, ansible.Args{"package": fixture.App(t, name)}, on)
	stranger.converge(t, "zarf_kubectl", ansible.Args{"args": "label,namespace," + name + ",home=none"}, on)
	for _, module := range []string{"zarf_cluster_info", "zarf_package_info", "zarf_state_info"} {
		stranger.run(t, module, nil, on).Is(t, ansible.OK)
	}
	stranger.converge(t, removeModule, ansible.Args{"package": name}, on)
}
