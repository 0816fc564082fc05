package e2e

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// siteWithGit is a bare API server whose zarf state names the git server.
func siteWithGit(t *testing.T, gitea *server.Gitea) *cluster.Cluster {
	t.Helper()
	c := cluster.FreshBare(t)
	c.AddState(t)
	var state map[string]any
	assert.NilError(t, json.Unmarshal(c.Secret(t, "zarf", "zarf-state")["state"], &state))
	state["gitServer"] = ansible.Args{
		"address": gitea.URL, "pushUsername": gitea.Username, "pushPassword": gitea.Password,
		"pullUsername": gitea.Username, "pullPassword": gitea.Password,
	}
	patch := scenario.JSON(t, ansible.Args{"stringData": ansible.Args{"state": scenario.JSON(t, state)}})
	c.Kubectl(t, "patch", "secret/zarf-state", "--namespace=zarf", "--patch="+patch).OK(t)
	return c
}

func TestCheckModeAndTheRunAgreeOnGitRefs(t *testing.T) {
	t.Parallel()
	// Both branches are one commit past the tag.
	repo := "file://" + filepath.Join(tools.Cached(t, "mirror-repos", "branched", func(dir string) {
		fixture.Git(t, dir, "clone", mirrorRepo(t, "mirrored"), "branched")
		fixture.Git(t, filepath.Join(dir, "branched"), "branch", "side")
	}), "branched")
	pkg := fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: refs}\ncomponents: [{name: web, required: true, repos: ['" + repo + "']}]",
	})
	gitea := server.NewGitea(t)
	c := siteWithGit(t, gitea)
	name, err := transform.GitURLtoRepoName(repo)
	assert.NilError(t, err)
	clone := t.TempDir()
	git := func(args ...string) string { return fixture.Git(t, clone, args...) }
	refs := func() string { return git("ls-remote", gitea.Remote(name)) }
	agree := func(t *testing.T, module string, force bool, want ansible.Status, phrase string) {
		t.Helper()
		args, before := ansible.Args{"package": pkg, "force": force}, refs()
		ansible.Direct(t, module, args, ansible.On(c), ansible.Check()).Is(t, want, phrase)
		run := ansible.Direct(t, module, args, ansible.On(c)).Is(t, want, phrase)
		if want == ansible.Changed {
			ansible.Direct(t, module, ansible.Args{"package": pkg}, ansible.On(c)).Is(t, ansible.OK)
		} else {
			assert.Check(t, run.Text("changed") == "false" && refs() == before, run.Output)
		}
	}

	git("clone", repo, ".")
	git("tag", "packaged")
	git("commit", "--allow-empty", "--message=Get ahead")
	git("tag", "ahead")
	git("checkout", "--detach", "v1.0.0")
	git("commit", "--allow-empty", "--message=Go another way")
	git("tag", "apart")

	created, err := http.Post("http://"+gitea.Username+":"+gitea.Password+"@"+gitea.Address+"/api/v1/user/repos",
		"application/json", strings.NewReader(scenario.JSON(t, ansible.Args{"name": name})))
	assert.NilError(t, err)
	assert.NilError(t, created.Body.Close())
	agree(t, mirrorModule, false, ansible.Failed, "an empty repository")
	agree(t, deployModule, false, ansible.Failed, "an empty repository")
	git("push", gitea.Remote(name), "packaged:refs/heads/main")
	agree(t, deployModule, false, ansible.Changed, "")

	for _, mix := range []struct {
		name, main, side, tag string
		force                 bool
		want                  ansible.Status
		phrase                string
	}{
		{"diverged alone", "packaged", "apart:refs/heads/side", "v1.0.0", false, ansible.OK, ""},
		{"diverged and forced", "packaged", "apart:refs/heads/side", "v1.0.0", true, ansible.Failed, "has diverged"},
		{"diverged and behind", "v1.0.0", "apart:refs/heads/side", "v1.0.0", false, ansible.Failed, "has diverged"},
		{"in the way and behind", "v1.0.0", "apart:refs/heads/side/b", "v1.0.0", false, ansible.Failed, "refs/heads/side/b"},
		{"ahead, behind and a moved tag", "v1.0.0", "ahead:refs/heads/side", "apart", false, ansible.Changed, ""},
	} {
		for _, module := range []string{mirrorModule, deployModule} {
			t.Run(mix.name+"/"+module, func(t *testing.T) {
				git("push", gitea.Remote(name), ":refs/heads/side", ":refs/heads/side/b")
				git("push", "--force", gitea.Remote(name), mix.main+":refs/heads/main", mix.side, mix.tag+":refs/tags/v1.0.0")
				agree(t, module, mix.force, mix.want, mix.phrase)
			})
		}
	}

	t.Log("The tag has moved, which no run repairs.")
	audit := ansible.Playbook(t, "airgap.zarf.audit", ansible.On(c), ansible.Vars(ansible.Args{
		"zarf_audit_hosts": "localhost", "zarf_report_dir": t.TempDir(), "zarf_packages_to_deploy": []string{pkg},
	}))
	audit.Task(t, "Report each cluster that did not pass").Is(t, ansible.Failed, "differs: refs; needs a repair by hand")
}
