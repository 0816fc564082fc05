package e2e

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/crane"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// Other tests prove that nothing was written by an empty audit log, so the log must show a write when there is one.
func TestHarnessAuditsWrites(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("harness-audit")
	user := c.NewUser(t)
	as := "--kubeconfig=" + user.Kubeconfig()

	c.Kubectl(t, as, "create", "configmap", name, "--dry-run=server").OK(t)
	assert.Equal(t, len(user.Writes(t)), 0)
	c.Kubectl(t, as, "create", "configmap", name).OK(t)
	assert.Equal(t, len(user.Writes(t)), 1)
}

func TestHarnessCutsOneLink(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	link := c.NewLink(t)
	ask := func() tools.Output { return c.Kubectl(t, "--kubeconfig="+link.Kubeconfig(), "get", "--raw=/readyz") }

	link.Cut()
	assert.Assert(t, ask().ExitCode != 0)
	c.Kubectl(t, "get", "--raw=/readyz").OK(t)
	link.Restore()
	ask().OK(t)
}

func TestHarnessFixturesWorkWithPlainZarf(t *testing.T) {
	t.Parallel()
	name, key := cluster.Unique("harness-app"), fixture.Key(t, "publisher")
	app := fixture.App(t, name, fixture.Signed(key), fixture.Split(), fixture.Version("2.0"))
	assert.Assert(t, strings.HasSuffix(app, "-2.0.tar.zst.part000"), app)

	c := cluster.Shared(t)
	c.Zarf(t, "package", "deploy", fixture.Copy(t, app), "--key="+key.Public, "--verify", "--confirm").OK(t)
	image := c.ReadyPods(t, name, "app="+name)[0].Spec.Containers[0].Image
	assert.Assert(t, strings.HasPrefix(image, c.State(t).Registry.Address+"/"), image)
}

func TestHarnessReadsAnsibleResults(t *testing.T) {
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Core214, ansible.Core220} {
		run := ansible.Tasks(t, `
- {name: version, ansible.builtin.debug: {msg: "{{ ansible_version.full }}"}, changed_when: true}
- {name: look, ansible.builtin.raw: "command -v zarf || command -v kubectl"}
`, ansible.With(core))
		run.Task(t, "version").Is(t, ansible.Changed, string(core))
		run.Task(t, "look").Is(t, ansible.Failed)
		assert.Equal(t, run.Recap, ansible.Recap{OK: 1, Changed: 1, Failed: 1})
	}
}

func TestHarnessServers(t *testing.T) {
	t.Parallel()
	registry := server.NewRegistry(t, server.TLS(), server.Login("user", "password"))
	registry.Publish(t, fixture.Settings(t, "published"), "packages")
	tags, err := crane.ListTags(registry.Address+"/packages/published", registry.Crane()...)
	assert.NilError(t, err)
	assert.DeepEqual(t, tags, []string{"1.0.0"})

	remote := server.NewGitea(t).Remote("pushed")
	repo := strings.TrimPrefix(fixture.Repo(t, "pushed", fixture.Files{"README": "text"}), "file://")
	fixture.Git(t, repo, "push", remote, "main")
	assert.Assert(t, strings.Contains(fixture.Git(t, repo, "ls-remote", remote), "refs/heads/main"))
}

// The test runs itself again, as a suite that starts a cluster and is then interrupted.
func TestHarnessCleansUpAfterAnInterrupt(t *testing.T) {
	t.Parallel()
	const reportTo = "E2E_REPORT_ADDRESS_TO"
	if report := os.Getenv(reportTo); report != "" {
		assert.NilError(t, os.WriteFile(report, []byte(cluster.Fresh(t).Config.Host), 0o600))
		assert.NilError(t, syscall.Kill(os.Getpid(), syscall.SIGINT))
		time.Sleep(suite.Patience)
		t.Fatal("the interrupt did not end the suite")
	}
	tmp, report := t.TempDir(), filepath.Join(t.TempDir(), "address")
	cmd := tools.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "TMPDIR="+tmp, reportTo+"="+report)
	output := tools.Run(t, cmd)
	assert.Equal(t, output.ExitCode, 128+int(syscall.SIGINT), output.Stdout+output.Stderr)

	left, err := os.ReadDir(tmp)
	assert.NilError(t, err)
	assert.Equal(t, len(left), 0, left)
	_, err = net.Dial("tcp", strings.TrimPrefix(tools.ReadFile(t, report), "https://"))
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)
}
