package updatecreds

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/pkg/pki"
	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/agenttls"
	"github.com/zarf-ansible/zarf-ansible/internal/engine/zarf/zarfmain/flagtest"
	"github.com/zarf-ansible/zarf-ansible/shared/module/moduletest"
)

func TestZarfAcceptsTheCommand(t *testing.T) {
	const unused = "an update reads no package, and contacts no external server"
	leftOut := map[string]string{"architecture": unused, "cache": unused, "plain-http": unused, "insecure-skip-tls-verify": unused}
	config := filepath.Join(t.TempDir(), "zarf-config.yaml")
	assert.NilError(t, os.WriteFile(config, []byte("init: {git: {push_username: author}, registry: {push_username: courier}}"), 0o600))
	wanted := intent{Login: login{"address", "pusher", "canary1", "puller", "canary2"}, Certificate: &pki.GeneratedPKI{}}

	for service, shown := range map[string]string{
		registry: " --force-conflicts=true --registry-pull-password=******** --registry-push-password=******** --registry-push-username=courier",
		git:      " --git-pull-password=******** --git-push-password=******** --git-push-username=author",
		agent:    " --force-conflicts=true",
	} {
		task, p := moduletest.NewTask(t), &parameters{Service: service, ForceConflicts: new(true)}
		p.ZarfConfig = config
		update, err := command(task, p)
		assert.NilError(t, err)
		assert.NilError(t, instruct(task, update, service, login{}, wanted))
		assert.Equal(t, update.String(), "zarf tools update-creds "+service+" --confirm=true"+shown)
		assert.Assert(t, !strings.Contains(strings.Join(update.Argv(), " "), "canary"))

		type conflicts struct {
			Force bool `param:"force_conflicts" flag:"force-conflicts"`
		}
		parsed := flagtest.Parse(t, update)
		switch service {
		case registry:
			flagtest.Covers[struct {
				registryParameters
				conflicts
			}](t, parsed, leftOut)
		case git:
			flagtest.Covers[gitParameters](t, parsed, leftOut)
			assert.DeepEqual(t, update.Settings()["init"], map[string]any{git: map[string]any{"push_password": "canary1", "pull_password": "canary2"}})
		case agent:
			flagtest.Covers[struct {
				agenttls.Files
				conflicts
			}](t, parsed, leftOut)
		}
	}
}

func TestBadParameters(t *testing.T) {
	for want, args := range map[string]map[string]any{
		"git does not take registry_url, force_conflicts": {"service": git, "force_conflicts": false, "registry_url": "host"},
		"registry does not take renew_before":             {"service": registry, "renew_before": "30d"},
		"agent does not take git_push_password":           {"service": agent, "git_push_password": "canary-password"},
		"with no scheme":                                  {"service": registry, "registry_url": "https://host"},
		"with no login in it":                             {"service": git, "git_url": "https://me@host"},
		"cannot hold a colon":                             {"service": registry, "registry_pull_username": "a:b"},
	} {
		answer := moduletest.Run(t, Modules()[0], args)
		assert.Equal(t, answer["failed"], true)
		assert.Assert(t, cmp.Contains(answer["msg"], want))
	}
}
