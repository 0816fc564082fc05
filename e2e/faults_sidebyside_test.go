package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// neighbour is one of several deploys in a process. All give the same relative paths, each in its own directory.
type neighbour struct {
	gated
	site string
}

func newNeighbour(t *testing.T, c *cluster.Cluster, site string) neighbour {
	t.Helper()
	g := gated{Cluster: c, module: deployModule, name: cluster.Unique("side-" + site), folder: t.TempDir(), tmpdir: t.TempDir()}
	pkg := fixture.Package(t, "testdata/faults/neighbour", fixture.Replace("PACKAGE", g.name))
	assert.NilError(t, os.Symlink(pkg, filepath.Join(g.folder, "package.tar.zst")))
	tools.WriteFiles(t, g.folder, map[string]string{
		"gate": gateScript, "hold-before": "", site + ".motd": "motd of " + site,
		"kubeconfig": tools.ReadFile(t, c.NewLink(t).Kubeconfig()),
	})
	g.args = ansible.Args{
		"package": "package.tar.zst", "directory": g.folder, "tmpdir": "$SCRATCH", "set_variables": ansible.Args{"MOTD": site + ".motd"},
	}
	return neighbour{g, site}
}

func (n neighbour) path(name string) string { return filepath.Join(n.folder, name) }

// answer waits for this deploy alone.
func (n neighbour) answer(t *testing.T) ansible.Task {
	t.Helper()
	var text []byte
	suite.Eventually(t, "the answer of "+n.site, func() (err error) {
		if text, err = os.ReadFile(n.path("answer")); err == nil && !json.Valid(text) {
			return fmt.Errorf("so far it is %q", text)
		}
		return err
	})
	assert.NilError(t, os.Remove(n.path("answer")))
	return ansible.Answer(t, tools.Output{Command: n.site, Stdout: string(text)})
}

func (n neighbour) server(t *testing.T, kubeconfig string) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(n.path(kubeconfig))
	assert.NilError(t, err)
	return config.Clusters[config.Contexts[config.CurrentContext].Cluster].Server
}

func startSideBySide(t *testing.T, program string, neighbours ...neighbour) *tools.Process {
	t.Helper()
	var deploys []ansible.Args
	for _, n := range neighbours {
		deploys = append(deploys, ansible.Args{
			"args": n.args, "cancel_file": n.path("cancel"), "answer_file": n.path("answer"),
			"environment": ansible.Args{"SITE": n.site, "SCRATCH": n.tmpdir, "KUBECONFIG": "kubeconfig"},
		})
	}
	input, err := json.Marshal(ansible.Args{"deploys": deploys})
	assert.NilError(t, err)
	cmd := tools.Command(program)
	cmd.Dir, cmd.Env, cmd.Stdin = t.TempDir(), append(tools.Environment(t), "HOME="+t.TempDir()), bytes.NewReader(input)
	return tools.Start(t, cmd)
}

func TestFaultsOfOneDeploySpareOthersInItsProcess(t *testing.T) {
	t.Parallel()
	c, program := cluster.Shared(t), filepath.Join(t.TempDir(), "sidebyside")
	tools.Go(t, "build", "-ldflags=-s -w", "-o", program, "./modules/deploy/testdata/sidebyside")
	north, south := newNeighbour(t, c, "north"), newNeighbour(t, c, "south")
	cancelled, evicted := newNeighbour(t, c, "cancelled"), newNeighbour(t, c, "evicted")

	process := startSideBySide(t, program, north, south, cancelled, evicted)
	for _, n := range []neighbour{north, south, cancelled, evicted} {
		suite.Eventually(t, n.site+" to reach its action", func() error {
			if early, err := os.ReadFile(n.path("answer")); err == nil {
				t.Fatalf("%s ended early: %s", n.site, early)
			}
			return os.Remove(n.path("reached"))
		})
	}

	// A cancelled deploy has its zarf interrupted, and one that loses its Lease has it killed.
	tools.WriteFiles(t, cancelled.folder, map[string]string{"cancel": ""})
	evicted.dropLease(t)
	for phrase, n := range map[string]neighbour{"context canceled": cancelled, "lost the Lease": evicted} {
		n.answer(t).Is(t, ansible.Failed, phrase)
		n.noProcessLeft(t)
		n.noFileLeft(t)
		assert.Check(t, cmp.Len(c.Revisions(t, n.name), 0))
	}

	north.open(t, "before")
	south.open(t, "before")
	for _, n := range []neighbour{north, south} {
		n.answer(t).Is(t, ansible.Changed)
		assert.Equal(t, c.ConfigMap(t, n.name, "site")["motd"], "motd of "+n.site)
		assert.Equal(t, tools.ReadFile(t, n.path("site")), n.site)
		assert.Equal(t, n.server(t, "seen-kubeconfig"), n.server(t, "kubeconfig"))
		assert.Check(t, cmp.Contains(tools.ReadFile(t, n.path("copied.yaml")), "motd of "+n.site))
	}
	ansible.Answer(t, process.Wait()).Is(t, ansible.OK)

	assert.NilError(t, os.Remove(south.path("copied.yaml")))
	process = startSideBySide(t, program, north, south)
	north.answer(t).Is(t, ansible.OK)
	south.answer(t).Is(t, ansible.Changed, "copied.yaml is missing")
	process.Wait()
	process = startSideBySide(t, program, north, south)
	north.answer(t).Is(t, ansible.OK)
	south.answer(t).Is(t, ansible.OK)
	process.Wait()
}
