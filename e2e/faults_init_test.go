package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// startUntil starts the module, and returns once its progress has shown the text.
func (g gated) startUntil(t *testing.T, text string) *tools.Process {
	t.Helper()
	status := filepath.Join(t.TempDir(), "status.json")
	process := g.with(ansible.Args{"status_file": status}).start(t)
	suite.Eventually(t, "the step "+text, func() error {
		if process.Exited() {
			t.Fatalf("the run ended before the step %q: %s", text, process.Wait().Stdout)
		}
		if progress, _ := os.ReadFile(status); !strings.Contains(string(progress), text) {
			return errors.New(string(progress))
		}
		return nil
	})
	return process
}

func TestFaultsDuringInit(t *testing.T) {
	t.Parallel()
	c := cluster.Fresh(t)
	planted := canaries{"registry password": "push-3b7d9f1a5c", "registry secret": "secret-4e8a2c6f0b"}
	g := gated{Cluster: c, module: "zarf_init", name: "init", folder: t.TempDir(), tmpdir: t.TempDir()}
	g.args = ansible.Args{
		"init_package": fixture.SlimInit(t, fixture.SeedWithClaim), "directory": g.folder, "tmpdir": g.tmpdir,
		"components": "zarf-injector,zarf-seed-registry", "registry_mode": c.RegistryMode(),
		"log_file": filepath.Join(t.TempDir(), "zarf.log"), "log_level": "debug",
		"registry_push_password": planted["registry password"], "registry_secret": planted["registry secret"],
	}

	g.stop(t, g.startUntil(t, "component 1/2 zarf-injector"), syscall.SIGHUP)
	g.stop(t, g.startUntil(t, "Helm install of docker-registry"), syscall.SIGKILL)
	seed := ansible.Module(t, g.module, g.args, ansible.On(c), ansible.Diff(), ansible.Verbosity(4)).Is(t, ansible.Changed, "did not finish")

	later := g.with(ansible.Args{"components": "zarf-registry"})
	g.stop(t, later.startUntil(t, "pushing images"), syscall.SIGKILL)
	g.stop(t, later.startUntil(t, "Helm install of"), syscall.SIGTERM)
	registry := later.run(t, ansible.Diff()).Is(t, ansible.Changed, "did not finish")
	g.run(t).Is(t, ansible.OK)
	later.run(t).Is(t, ansible.OK)
	assert.DeepEqual(t, g.recorded(t), []string{"zarf-injector", "zarf-seed-registry", "zarf-registry"})
	g.noFileLeft(t)

	planted.addState(c.State(t))
	planted["htpasswd"] = strings.Fields(string(c.Secret(t, "zarf", "zarf-docker-registry-secret")["htpasswd"]))[0]
	diff, err := json.Marshal(registry.Get("diff"))
	assert.NilError(t, err)
	assert.Assert(t, strings.Contains(seed.Output, "zarf-docker-registry-secret") && strings.Contains(string(diff), "htpasswd"))
	planted.absentFrom(t, "an init's output", seed.Output+registry.Output)
	log := tools.ReadFile(t, g.args["log_file"].(string))
	assert.Assert(t, strings.Contains(log, "DEBUG [zarf_init] zarf: "), log)
	planted.absentFrom(t, "an init's log", log)

	// zarf itself refuses a certificate that the first phase did not bring.
	certificate, chain := ownAgentCertificate(t)
	agent := g.with(certificate).with(ansible.Args{"components": "zarf-agent"})
	agent.run(t).Is(t, ansible.Changed)
	agent.run(t).Is(t, ansible.OK)
	assert.DeepEqual(t, c.Secret(t, "zarf", "agent-hook-tls")["tls.crt"], chain)

	// An init package's own components meet every signal at every stage, as a deploy's do.
	interruptEverywhere(t, newGated(t, c, "zarf_init", "faults-init"))

	// The registry goes away between the plan and the push.
	vanishing := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: vanishing}
components:
  - name: image
    required: true
    images: [` + fixture.ImageHost + `/apps/vanishing:1]
    actions:
      onDeploy:
        before:
          - cmd: ./zarf tools kubectl delete deployment zarf-docker-registry --namespace=zarf --cascade=foreground
`})
	ansible.Direct(t, deployModule, ansible.Args{"package": vanishing, "retries": 1}, ansible.On(c)).
		Is(t, ansible.Failed, "unable to push images", "zarf's registry is not running")
}
