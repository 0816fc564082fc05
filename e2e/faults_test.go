package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

func TestFaultsOneOfSeveralHostsChanges(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("faults-hosts")
	run := ansible.Tasks(t, `- airgap.zarf.zarf_package_deploy: {package: "{{ package }}"}`, ansible.On(c),
		ansible.Vars(ansible.Args{"package": fixture.Settings(t, name)}), ansible.Inventory("[all]\nnode[1:3] ansible_connection=local\n")).OK(t)
	assert.DeepEqual(t, slices.Sorted(slices.Values(run.Statuses())), []ansible.Status{ansible.Changed, ansible.OK, ansible.OK})
	for release, revision := range c.Revisions(t, name) {
		assert.Equal(t, revision, 1, release)
	}
}

func TestFaultsTheLease(t *testing.T) {
	t.Parallel()
	g := newGated(t, cluster.Shared(t), deployModule, "faults-lease")
	host, err := os.Hostname()
	assert.NilError(t, err)

	holder := g.holdAt(t, "before")
	g.with(ansible.Args{"lock_timeout": "1s"}).run(t).Is(t, ansible.Failed, "is held by "+host+" (pid ", "raise lock_timeout")
	g.dropLease(t)
	ansible.Answer(t, holder.Wait()).Is(t, ansible.Failed, "lost the Lease")
	g.noProcessLeft(t)
	assert.Check(t, cmp.Len(g.Revisions(t, g.name), 0), "a holder that lost its Lease went on")

	link := g.NewLink(t)
	holder = g.holdAt(t, "before", ansible.On(link))
	link.Cut()
	g.open(t, "before")
	ansible.Answer(t, holder.Wait()).Is(t, ansible.Failed, "the Kubernetes API cannot be reached")
	g.run(t, ansible.On(link)).Is(t, ansible.Failed, "the Kubernetes API cannot be reached")
	link.Restore()
	g.run(t, ansible.On(link)).Is(t, ansible.Changed, "did not finish")
	g.run(t).Is(t, ansible.OK)
}

// confined runs a deploy in a mount namespace of its own, after the shell command, in which $0 is the folder.
func confined(t *testing.T, c *cluster.Cluster, mount, folder string, args ansible.Args) ansible.Task {
	t.Helper()
	module := ansible.DirectCommand(t, deployModule, args, ansible.On(c))
	cmd := tools.Command("unshare", "--mount", "--map-root-user", "sh", "-c", mount+` && exec "$1"`, folder, module.Path)
	cmd.Env, cmd.Dir, cmd.Stdin = module.Env, module.Dir, module.Stdin
	return ansible.Answer(t, tools.Run(t, cmd))
}

func TestFaultsOfTheHostAndOfAccess(t *testing.T) {
	t.Parallel()
	c, name, tmpdir := cluster.Shared(t), cluster.Unique("faults-host"), t.TempDir()
	pkg := fixture.Copy(t, fixture.App(t, name, fixture.Split()))
	t.Cleanup(func() { c.Kubectl(t, "delete", "deployment", name, "--namespace="+name, "--wait=false") })
	args := ansible.Args{"package": pkg, "tmpdir": tmpdir}

	// The first fills while we stage the package, and the second would once zarf had started.
	for _, size := range []string{"64k", "1800k"} {
		confined(t, c, `mount -t tmpfs -o size=`+size+` none "$0"`, tmpdir, args).Is(t, ansible.Failed, "no space left", "set tmpdir")
	}
	// zarf itself would join split parts beside them, and fail.
	confined(t, c, `mount --bind -o ro "$0" "$0"`, filepath.Dir(pkg), args).Is(t, ansible.Changed)

	reader := c.NewUser(t, rbacv1.PolicyRule{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"get", "list"}})
	ansible.Direct(t, deployModule, args, ansible.On(reader), ansible.Check()).Is(t, ansible.Failed, "may not patch", "dry run")

	// The API server treats a token whose account is gone as it does one that has expired.
	c.Kubectl(t, "create", "serviceaccount", "brief", "--namespace="+name).OK(t)
	config, err := clientcmd.LoadFromFile(c.Kubeconfig())
	assert.NilError(t, err)
	for _, user := range config.AuthInfos {
		*user = api.AuthInfo{Token: strings.TrimSpace(c.Kubectl(t, "create", "token", "brief", "--namespace="+name).OK(t))}
	}
	c.Kubectl(t, "delete", "serviceaccount", "brief", "--namespace="+name).OK(t)
	args["kubeconfig"] = filepath.Join(t.TempDir(), "expired")
	assert.NilError(t, clientcmd.WriteToFile(*config, fmt.Sprint(args["kubeconfig"])))
	ansible.Direct(t, deployModule, args).Is(t, ansible.Failed, "rejected the kubeconfig's credentials", "expired")
}
