package e2e

import (
	"errors"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/zarf-dev/zarf/src/pkg/transform"
	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const mirrorModule = "zarf_package_mirror_resources"

// mirrorPackage has the image <name>/one:1 and the repository in component web, and <name>/two:1 in extra.
func mirrorPackage(t *testing.T, name, repo string) string {
	t.Helper()
	return fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: ` + name + `, version: "1"}
components:
  - {name: web, required: true, images: ["registry.test/` + name + `/one:1"], repos: ["` + repo + `"]}
  - {name: extra, images: ["registry.test/` + name + `/two:1"]}
`})
}

// mirrorRepo returns a repository whose main is one commit past its tag v1.0.0.
func mirrorRepo(t *testing.T, name string) string {
	t.Helper()
	return "file://" + filepath.Join(tools.Cached(t, "mirror-repos", name, func(dir string) {
		fixture.Git(t, dir, "clone", fixture.Repo(t, name, fixture.Files{"README": "text"}), name)
		fixture.Git(t, filepath.Join(dir, name), "commit", "--allow-empty", "--message=Move on")
	}), name)
}

func TestMirrorToExplicitTargets(t *testing.T) {
	t.Parallel()
	const one, two = "registry.test/mirrored/one:1", "registry.test/mirrored/two:1"
	repo := mirrorRepo(t, "mirrored")
	pkg := mirrorPackage(t, "mirrored", repo)
	registry, gitea := server.NewRegistry(t, server.TLS(), server.Login("pusher", sourcePassword)), server.NewGitea(t)
	example := func(options ...ansible.Option) ansible.Task {
		run := ansible.Tasks(t, tools.ReadFile(t, tools.Root("modules/mirror/examples.yml")), append(options,
			ansible.Diff(), ansible.Verbosity(3), ansible.Vars(ansible.Args{
				"package_file": pkg, "registry": registry.Address, "registry_user": registry.Username, "registry_password": sourcePassword,
				"registry_ca": registry.CAFile, "git_server": gitea.URL, "git_user": gitea.Username, "git_password": gitea.Password,
			}))...).OK(t)
		assert.Assert(t, !strings.Contains(run.Output, sourcePassword) && !strings.Contains(run.Output, gitea.Password))
		return run.Tasks[0]
	}
	args := ansible.Args{
		"package": pkg, "registry_url": registry.Address + "/mirror", "ca_file": registry.CAFile,
		"registry_push_username": registry.Username, "registry_push_password": sourcePassword,
		"git_url": gitea.URL, "git_push_username": gitea.Username, "git_push_password": gitea.Password,
	}
	mirror := func(t *testing.T, pairs ...any) ansible.Task {
		t.Helper()
		return ansible.Direct(t, mirrorModule, sourceWith(args, pairs...))
	}

	predicted := example(ansible.Check()).Is(t, ansible.Changed, "would push", one, two, repo)
	assert.Assert(t, strings.Contains(predicted.Output, "+refs/tags/v1.0.0 "), predicted.Output)
	mirror(t, "components", "wbe").Is(t, ansible.Failed, "did you mean web")
	mirror(t, "components", "-web").Is(t, ansible.Failed, "selects nothing")
	mirror(t, "images", true, "repos", true).Is(t, ansible.Failed, "images and repos")
	mirror(t, "registry_push_password", "wrong").Is(t, ansible.Failed, "refused the login")
	mirror(t, "plain_http", true).Is(t, ansible.Failed, "leave out plain_http")
	mirror(t, "git_url", nil).Is(t, ansible.Failed, "without git_url")
	catalog, err := crane.Catalog(registry.Address, registry.Crane()...)
	assert.NilError(t, err)
	assert.Equal(t, len(catalog), 0)

	pushed := example().Is(t, ansible.Changed)
	assert.DeepEqual(t, pushed.Strings("zarf.imagesPushed"), []string{one, two})
	assert.DeepEqual(t, pushed.Strings("zarf.reposPushed"), []string{repo})
	assert.Assert(t, strings.Contains(pushed.Output, "pushing images"), pushed.Output)
	mirror(t).Is(t, ansible.OK)
	mirror(t, "git_push_password", "wrong").Is(t, ansible.Failed, "refused the login")

	t.Run("images", func(t *testing.T) {
		plain := registry.Address + "/mirror/mirrored/two:1"
		unique, err := transform.ImageTransformHost(registry.Address+"/mirror", two)
		assert.NilError(t, err)
		wanted, err := crane.Digest(unique, registry.Crane()...)
		assert.NilError(t, err)
		for tag, spoil := range map[string]func() error{
			unique: func() error { return crane.Delete(unique, registry.Crane()...) },
			plain:  func() error { return crane.Push(empty.Image, plain, registry.Crane()...) },
		} {
			assert.NilError(t, spoil())
			repaired := mirror(t).Is(t, ansible.Changed, two)
			assert.DeepEqual(t, repaired.Strings("zarf.imagesPushed"), []string{two})
			assert.DeepEqual(t, repaired.Strings("zarf.componentsRan"), []string{"extra"})
			got, err := crane.Digest(tag, registry.Crane()...)
			assert.NilError(t, err)
			assert.Equal(t, got, wanted)
		}

		// An earlier build of the image itself is no other image.
		assert.NilError(t, errors.Join(crane.Push(empty.Image, plain, registry.Crane()...), crane.Push(empty.Image, unique, registry.Crane()...)))
		assert.Equal(t, mirror(t, "no_img_checksum", true).Is(t, ansible.Changed, two).Text("warnings"), "")
		assert.NilError(t, crane.Copy(plain, unique, registry.Crane()...))

		// The same path and tag from another registry: taking the plain tag back would never settle.
		assert.NilError(t, crane.Push(empty.Image, plain, registry.Crane()...))
		assert.NilError(t, crane.Push(empty.Image, plain+"-zarf-1", registry.Crane()...))
		assert.Assert(t, strings.Contains(mirror(t).Is(t, ansible.OK).Text("warnings"), "holds another image"))
		assert.NilError(t, crane.Copy(unique, plain, registry.Crane()...))

		bare := []any{"registry_url", registry.Address + "/bare", "no_img_checksum", true, "images", true, "components", "*,-web"}
		mirror(t, bare...).Is(t, ansible.Changed)
		mirror(t, bare...).Is(t, ansible.OK)
		tags, err := crane.ListTags(registry.Address+"/bare/mirrored/two", registry.Crane()...)
		assert.NilError(t, err)
		assert.DeepEqual(t, tags, []string{"1"})
	})

	t.Run("from a signed package behind another login", func(t *testing.T) {
		key, origin := fixture.Key(t, "publisher"), server.NewRegistry(t, server.TLS(), server.Login("reader", "another-"+sourcePassword))
		origin.Publish(t, sourcePackage(t, "mirror-signed", fixture.Signed(key)), "packages")
		signed := []any{
			"package", "oci://" + origin.Address + "/packages/mirror-signed:1", "insecure_skip_tls_verify", true,
			"oci_username", origin.Username, "oci_password", origin.Password,
		}
		mirror(t, append(signed, "public_key", fixture.Key(t, "stranger").Public)...).Is(t, ansible.Failed, "signature is not valid")
		mirror(t, append(signed, "public_key", key.Public)...).Is(t, ansible.Changed)
		mirror(t, append(signed, "public_key", key.Public)...).Is(t, ansible.OK)
		_, err := crane.Digest(registry.Address+"/mirror/mirror-signed/idle:1", registry.Crane()...)
		assert.NilError(t, err)
	})

	t.Run("refs", func(t *testing.T) {
		name, err := transform.GitURLtoRepoName(repo)
		assert.NilError(t, err)
		clone := t.TempDir()
		git := func(args ...string) string { return strings.TrimSpace(fixture.Git(t, clone, args...)) }
		git("clone", gitea.Remote(name), ".")
		packaged := git("rev-parse", "HEAD")

		git("commit", "--allow-empty", "--message=Get ahead")
		git("push", "origin", "main", "main:other")
		assert.Equal(t, mirror(t).Is(t, ansible.OK).Text("warnings"), "")

		git("push", "--force", "origin", "v1.0.0:refs/heads/main", ":refs/tags/v1.0.0")
		secure := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: gitea.Address}))
		defer secure.Close()
		mirror(t, "git_url", secure.URL, "repos", true).Is(t, ansible.Failed, "set ca_file")
		reasons := mirror(t, "git_url", secure.URL, "repos", true, "ca_file", sourceAuthority(secure)).Is(t, ansible.Changed).Text("zarf.reasons")
		assert.Assert(t, strings.Contains(reasons, "is behind") && strings.Contains(reasons, "refs/tags/v1.0.0"), reasons)
		assert.Assert(t, strings.HasPrefix(git("ls-remote", "origin", "refs/heads/main"), packaged))

		git("reset", "--hard", "v1.0.0")
		git("commit", "--allow-empty", "--message=Go another way")
		git("push", "--force", "origin", "main", "main:refs/tags/v1.0.0")
		warnings := mirror(t).Is(t, ansible.OK).Text("warnings")
		assert.Assert(t, strings.Contains(warnings, "has diverged") && strings.Contains(warnings, "never moves a tag"), warnings)
	})
}

func TestMirrorToTheClustersOwnServers(t *testing.T) {
	t.Parallel()
	c, name := cluster.Shared(t), cluster.Unique("mirror-state")
	repo, user := mirrorRepo(t, name), c.NewUser(t)
	args := ansible.Args{"package": mirrorPackage(t, name, repo)}
	ansible.Direct(t, mirrorModule, args, ansible.On(user), ansible.Check()).Is(t, ansible.Changed, repo)
	assert.Equal(t, len(user.Writes(t)), 0)

	outcomes := make([]ansible.Status, 0, 2)
	for _, running := range []*tools.Process{
		tools.Start(t, ansible.DirectCommand(t, mirrorModule, args, ansible.On(c))),
		tools.Start(t, ansible.DirectCommand(t, mirrorModule, args, ansible.On(c))),
	} {
		answer := ansible.Answer(t, running.Wait())
		assert.Assert(t, answer.Status != ansible.Failed, answer.Text("msg"))
		outcomes = append(outcomes, answer.Status)
	}
	assert.DeepEqual(t, slices.Sorted(slices.Values(outcomes)), []ansible.Status{ansible.Changed, ansible.OK})
	listed := c.Zarf(t, "tools", "registry", "ls", c.State(t).Registry.Address+"/"+name+"/two").OK(t)
	assert.Assert(t, strings.Contains(listed, "1-zarf-"), listed)

	ansible.Module(t, mirrorModule, args, ansible.On(user)).Is(t, ansible.OK)
	assert.Equal(t, len(user.Writes(t)), 0)
}
