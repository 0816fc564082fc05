package mirror

import (
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/artifact"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module"
)

var (
	both     = kinds{images: true, repos: true}
	lostTag  = artifact.Finding{Kind: artifact.KindImage, Name: "app:1", Ref: "r/app:1", Want: "sha256:a", Repairable: true}
	behind   = artifact.Finding{Kind: artifact.KindRepo, Name: "repo", Ref: "refs/heads/main", Want: "b", Have: "a", Repairable: true}
	diverged = artifact.Finding{Kind: artifact.KindRepo, Name: "repo", Ref: "refs/heads/dev", Detail: "diverged"}
)

func TestDecide(t *testing.T) {
	for name, test := range map[string]struct {
		web, docs  []artifact.Finding
		force      bool
		components []string
		kinds      kinds
		warnings   []string
	}{
		"all there":            {},
		"beyond repair":        {web: []artifact.Finding{diverged}, warnings: []string{"diverged"}},
		"only what is missing": {web: []artifact.Finding{lostTag, diverged}, components: []string{"web"}, kinds: kinds{images: true}, warnings: []string{"diverged"}},
		"both kinds":           {web: []artifact.Finding{lostTag}, docs: []artifact.Finding{behind}, components: []string{"web", "docs"}, kinds: both},
		"forced":               {force: true, components: []string{"web", "docs"}, kinds: both},
	} {
		t.Run(name, func(t *testing.T) {
			decided := decide([]observation{{"web", both, test.web, nil}, {component: "empty"}, {"docs", kinds{repos: true}, test.docs, nil}}, test.force)
			assert.DeepEqual(t, decided.components, test.components)
			assert.Equal(t, kinds{images: decided.withImages != nil, repos: decided.withRepos != nil}, test.kinds)
			assert.DeepEqual(t, decided.Warnings, test.warnings)
			assert.Equal(t, len(decided.Reasons), len(test.components))
		})
	}
}

func TestABranchThatWouldFailThePushRefusesOnlyItsOwnComponents(t *testing.T) {
	side := artifact.Finding{Kind: artifact.KindRepo, Detail: "side has diverged", StopsPush: true}
	refusal := func(force bool, web, docs []artifact.Finding) error {
		return decide([]observation{{"web", both, web, nil}, {"docs", both, docs, nil}}, force).Refusal
	}
	assert.NilError(t, refusal(false, []artifact.Finding{side, lostTag}, []artifact.Finding{behind}))
	assert.ErrorContains(t, refusal(false, []artifact.Finding{side, behind}, nil), "side has diverged")
	assert.ErrorContains(t, refusal(true, nil, []artifact.Finding{side}), "component docs")
}

func TestOnlyWhatArrivedIsReported(t *testing.T) {
	pushed := plan{pushes: []artifact.Finding{lostTag, behind, behind}}.settledBy(plan{pushes: []artifact.Finding{lostTag}})
	assert.Equal(t, len(names(pushed, artifact.KindImage)), 0)
	assert.DeepEqual(t, diffs(pushed), []module.Diff{
		{BeforeHeader: "repo repo", AfterHeader: "repo repo", Before: "refs/heads/main a\n", After: "refs/heads/main b\n"},
	})
}

func TestZarfAcceptsTheCommand(t *testing.T) {
	params := &parameters{
		Package: "app.tar.zst", Components: []string{"web", "docs"}, Images: new(false), NoImgChecksum: true, Retries: new(1),
		RegistryURL: "registry.test/mirror/", RegistryPushPassword: "canary", GitURL: "https://git.test/", GitPushPassword: "canary",
	}
	command := newCommand()
	params.render(command)
	assert.Equal(t, command.String(), "zarf package mirror-resources app.tar.zst --components=web,docs --confirm=true "+
		"--git-push-password=******** --git-url=https://git.test --no-img-checksum=true --registry-push-password=******** "+
		"--registry-url=registry.test/mirror --repos=true --retries=1")

	plan{withImages: []string{"docs"}, withRepos: []string{"web"}}.narrow(command)
	parsed := flagtest.Parse(t, command)
	assert.Equal(t, parsed.Flag("components").Value.String(), "web")
	assert.Assert(t, !parsed.Flag("images").Changed && parsed.Flag("repos").Changed)
	assert.Assert(t, !strings.Contains(strings.Join(command.Argv(), " "), "canary"))
	flagtest.Covers[parameters](t, parsed, nil)
}

func TestZarfStillForbidsImagesWithRepos(t *testing.T) {
	command := newCommand()
	command.Flag("images", "true")
	parsed := flagtest.Parse(t, command)
	assert.NilError(t, parsed.Flags().Set("repos", "true"))
	assert.ErrorContains(t, parsed.ValidateFlagGroups(), "[images repos]")
}

func TestValidate(t *testing.T) {
	for want, params := range map[string]parameters{
		"images and repos exclude each other": {Images: new(true), Repos: new(true)},
		"nothing to mirror":                   {Images: new(false), Repos: new(false)},
		"registry_url takes no scheme":        {RegistryURL: "https://registry.test"},
		"git_url must be":                     {GitURL: "git@git.test:team"},
		"git_url cannot hold a login":         {GitURL: "https://me:secret@git.test"},
		"retries cannot be negative":          {Retries: new(-1)},
	} {
		problems := params.Validate()
		assert.Equal(t, len(problems), 1, want)
		assert.ErrorContains(t, problems[0], want)
	}
}

func TestAddressesBehindACluster(t *testing.T) {
	addresses := []string{"//127.0.0.1:31999", "//[::1]:30000/sub", "//localhost:5000", "//registry.test:31999", "http://git.zarf.svc.cluster.local:3000"}
	assert.DeepEqual(t, slices.DeleteFunc(slices.Clone(addresses), mayBeNodePort), addresses[2:])
	assert.DeepEqual(t, slices.DeleteFunc(slices.Clone(addresses), isService), addresses[:4])
}
