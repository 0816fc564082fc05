package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// inGitea runs a script beside the data of zarf's git server.
func (a *driftApp) inGitea(t *testing.T, script string) string {
	t.Helper()
	return a.Kubectl(t, "exec", "--namespace=zarf", a.ReadyPods(t, "zarf", "app=gitea")[0].Name, "--", "sh", "-ec", script).OK(t)
}

func TestDriftInArtifactsIsRepaired(t *testing.T) {
	t.Parallel()
	repo := fixture.Repo(t, cluster.Unique("drift-artifacts"), fixture.Files{"README": "text"})
	app := newDriftApp(t, "drift-artifacts", "artifacts", fixture.Replace("REPOSITORY", repo))
	pkg := fixture.Copy(t, app.Args["package"].(string))
	app.Args["package"] = pkg
	image := app.State(t).Registry.Address + "/apps/" + app.Name
	digest := func() tools.Output { return app.Zarf(t, "tools", "registry", "digest", image+":1") }
	findRepo := "find /data -type d -name '" + app.Name + "-*.git'"

	t.Log("check mode writes nowhere, and runs no action and no hook")
	app.Play(t, scenario.Check).Task(t, scenario.Check).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Regexp("UNKNOWN|404", digest().Stderr))
	assert.Equal(t, app.inGitea(t, findRepo), "")
	for folder, want := range map[string]int{app.Path(""): 0, filepath.Dir(pkg): 1} {
		entries, err := os.ReadDir(folder)
		assert.NilError(t, err)
		assert.Equal(t, len(entries), want, folder)
	}
	app.Deploy(t).Is(t, ansible.Changed)
	assert.Equal(t, tools.ReadFile(t, app.Path("actions.log")), "ran\n")

	t.Log("a missing image")
	pushed := digest().OK(t)
	app.Zarf(t, "tools", "registry", "delete", image+"@"+strings.TrimSpace(pushed)).OK(t)
	app.Converges(t, "apps/"+app.Name+":1")
	assert.Equal(t, digest().OK(t), pushed)

	t.Log("a missing git ref")
	git := `git --git-dir="$(` + findRepo + `)" `
	app.inGitea(t, git+"update-ref -d refs/tags/v1.0.0")
	app.Converges(t, "v1.0.0")
	assert.Equal(t, app.inGitea(t, git+"tag"), "v1.0.0\n")

	t.Log("a repository that the pull user may not read")
	server, repoName := app.State(t).Git, strings.TrimSuffix(filepath.Base(strings.TrimSpace(app.inGitea(t, findRepo))), ".git")
	grant := "/api/v1/repos/" + server.PushUsername + "/" + repoName + "/collaborators/" + server.PullUsername
	login := base64.StdEncoding.EncodeToString([]byte(server.PushUsername + ":" + server.PushPassword))
	revoke := `(printf 'DELETE ` + grant + ` HTTP/1.0\r\nAuthorization: Basic ` + login + `\r\n\r\n'; sleep 2) | nc 127.0.0.1 3000`
	assert.Assert(t, cmp.Contains(app.inGitea(t, revoke), " 204 "))
	app.Converges(t, server.PullUsername+" may not read it")

	t.Log("a missing pull Secret, and a stale one")
	pull := app.Secret(t, app.Name, "private-registry")
	app.InNamespace(t, "delete", "secret/private-registry")
	app.InNamespace(t, "patch", "secret/private-git-server", `--patch={"stringData":{"password":"stale"}}`)
	app.Converges(t, app.Name+"/private-registry is missing", app.Name+"/private-git-server does not hold")
	assert.DeepEqual(t, app.Secret(t, app.Name, "private-registry"), pull)
	assert.Equal(t, string(app.Secret(t, app.Name, "private-git-server")["password"]), app.State(t).Git.PullPassword)

	t.Log("a changed host file")
	assert.NilError(t, os.WriteFile(app.Path("out/motd"), []byte("edited"), 0o600))
	app.Converges(t, "out/motd has other content")
	assert.Equal(t, tools.ReadFile(t, app.Path("out/motd")), "hello\n")
	assert.Equal(t, strings.Count(tools.ReadFile(t, app.Path("actions.log")), "ran"), 5, "one for each deploy, and none for the pull Secrets")
}
