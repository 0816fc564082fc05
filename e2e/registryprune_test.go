package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// prunedCluster has its own registry, since a prune restarts it.
type prunedCluster struct{ *cluster.Cluster }

const registryGauge = `{apiVersion: v1, kind: Pod, metadata: {name: gauge, namespace: zarf, labels: {zarf.dev/agent: ignore, app: gauge}}, spec: {
  containers: [{name: gauge, image: "` + fixture.BaseImage + `", volumeMounts: [{name: data, mountPath: /data, readOnly: true}]}],
  volumes: [{name: data, persistentVolumeClaim: {claimName: zarf-docker-registry}}]}}`

// used adds up the files in which the registry keeps its blobs.
func (c prunedCluster) used(t *testing.T) (total int64) {
	t.Helper()
	sizes := c.Kubectl(t, "exec", "gauge", "--namespace=zarf", "--", "sh", "-c", "stat -c %s /data/docker/registry/v2/blobs/*/*/*/data").OK(t)
	for text := range strings.FieldsSeq(sizes) {
		size, err := strconv.ParseInt(text, 10, 64)
		assert.NilError(t, err)
		total += size
	}
	return total
}

func (c prunedCluster) shop(t *testing.T, version string) ansible.Args {
	t.Helper()
	return ansible.Args{"package": fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": fmt.Sprintf(`{kind: ZarfPackageConfig, metadata: {name: shop, version: "%[1]s"}, components: [{name: shop, required: true,
  images: ["registry.test/shop:%[1]s"], manifests: [{name: shop, namespace: shop, files: [shop.yaml]}]}]}`, version),
		"shop.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: shop}}`,
	})}
}

// pulls has the node fetch a version's image from the registry, and run it.
func (c prunedCluster) pulls(t *testing.T, version string) {
	t.Helper()
	c.Kubectl(t, "run", "puller", "--namespace=shop", "--image=registry.test/shop:"+version, "--image-pull-policy=Always").OK(t)
	c.ReadyPods(t, "shop", "run=puller")
	c.Kubectl(t, "delete", "pod/puller", "--namespace=shop", "--force").OK(t)
}

// readOnly names the registry's Deployment and pods if they are. A pod that has ended may be listed for a moment longer, and does not count.
func (c prunedCluster) readOnly(t *testing.T) (found []string) {
	t.Helper()
	lines := c.Kubectl(t, "get", "deployments,pods", "--namespace=zarf", "--selector=app=docker-registry",
		`--output=jsonpath={range .items[*]}{.metadata.name} {.status.phase} {.spec.containers[0].env[*].name} {.spec.template.spec.containers[0].env[*].name}{"\n"}{end}`).OK(t)
	for line := range strings.Lines(lines) {
		if strings.Contains(line, "MAINTENANCE_READONLY") && !strings.Contains(line, " Succeeded ") && !strings.Contains(line, " Failed ") {
			found = append(found, line)
		}
	}
	return found
}

func awaitStep(t *testing.T, statusFile, step string, running *tools.Process) {
	t.Helper()
	suite.Eventually(t, "the step "+step, func() error {
		ended := running.Exited()
		if status, _ := os.ReadFile(statusFile); strings.Contains(string(status), step) {
			return nil
		} else if ended {
			t.Fatalf("it ended before the step %s: %s\n%v", step, status, running.Wait())
		}
		return errors.New("not yet")
	})
}

// killAt kills a prune that has reached a step, once the registry is read-only.
func (c prunedCluster) killAt(t *testing.T, step string) {
	t.Helper()
	status := filepath.Join(t.TempDir(), "status.json")
	killed := tools.Start(t, ansible.DirectCommand(t, "zarf_registry_prune", ansible.Args{"status_file": status}, ansible.On(c)))
	awaitStep(t, status, step, killed)
	suite.Eventually(t, "a read-only registry", func() error {
		if len(c.readOnly(t)) == 0 {
			return errors.New("it is writable")
		}
		return nil
	})
	assert.NilError(t, killed.KillGroup())
	c.Kubectl(t, "delete", "lease/zarf-ansible-registry-prune", "--namespace=zarf").OK(t) // It would lapse by itself.
}

func (c prunedCluster) recovers(t *testing.T, module string, args ansible.Args) {
	t.Helper()
	recovered := ansible.Direct(t, module, args, ansible.On(c)).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Contains(recovered.Text("zarf.reasons"), "registry-read-only"))
	assert.Assert(t, cmp.Len(c.readOnly(t), 0))
}

func TestAPruneShrinksTheRegistry(t *testing.T) {
	t.Parallel()
	initPackage := fixture.FullInit(t)
	c := prunedCluster{cluster.Fresh(t)}
	initArgs := ansible.Args{"init_package": initPackage, "registry_mode": c.RegistryMode()}
	ansible.Direct(t, "zarf_init", initArgs, ansible.On(c)).Is(t, ansible.Changed)
	c.Apply(t, registryGauge)
	deploy := func(version string) {
		t.Helper()
		ansible.Direct(t, deployModule, c.shop(t, version), ansible.On(c)).Is(t, ansible.Changed)
	}
	for _, version := range []string{"1", "2", "3"} {
		deploy(version)
	}
	c.ReadyPods(t, "zarf", "app=gauge")
	full := c.used(t)
	var predicted int64
	ansible.Direct(t, "zarf_registry_prune", nil, ansible.On(c), ansible.Check()).Is(t, ansible.Changed).Decode(t, "zarf.bytesFreed", &predicted)
	assert.Assert(t, predicted > 0)

	t.Log("Killed between deleting and collecting: a converged deploy recovers, and the next prune collects.")
	c.killAt(t, "restarting the registry read-only")
	c.recovers(t, deployModule, c.shop(t, "3"))
	assert.Equal(t, c.used(t), full)
	c.killAt(t, "restarting the registry writable")
	c.recovers(t, "zarf_stack", ansible.Args{"packages": []any{c.shop(t, "3")["package"]}})
	assert.Equal(t, c.used(t), full-predicted)

	t.Log("A deploy of the very version that is being pruned waits, and then pushes it whole.")
	deploy("4")
	pruning, deploying := filepath.Join(t.TempDir(), "status.json"), filepath.Join(t.TempDir(), "status.json")
	racing := c.shop(t, "2")
	racing["status_file"] = deploying
	auditor := c.NewUser(t)
	play := ansible.Start(t, `
- hosts: all
  gather_facts: false
  tasks:
    - {name: check, check_mode: true, airgap.zarf.zarf_registry_prune: {kubeconfig: "{{ auditor }}"}}
    - {name: prune, airgap.zarf.zarf_registry_prune: {status_file: "{{ status }}"}}
`, ansible.On(c), ansible.Diff(), ansible.Vars(ansible.Args{"status": pruning, "auditor": auditor.Kubeconfig()}))
	awaitStep(t, pruning, "restarting the registry read-only", play.Process)
	racer := tools.Start(t, ansible.DirectCommand(t, deployModule, racing, ansible.On(c)))
	c.pulls(t, "3")
	run := play.Wait(t).OK(t)
	check, prune := run.Task(t, "check").Is(t, ansible.Changed, "would delete 1 image"), run.Task(t, "prune").Is(t, ansible.Changed, "deleted 1 image and freed")
	assert.DeepEqual(t, prune.Strings("zarf.deleted"), []string{"registry.test/shop:2"})
	assert.DeepEqual(t, prune.Get("zarf.bytesFreed"), check.Get("zarf.bytesFreed"))
	assert.Assert(t, cmp.Contains(run.Output, "-registry.test/shop:2 sha256:"))
	ansible.Answer(t, racer.Wait()).Is(t, ansible.Changed)
	assert.Assert(t, cmp.Contains(tools.ReadFile(t, deploying), "waiting for the Lease zarf/zarf-ansible-registry-prune"))
	c.pulls(t, "2")
	ansible.Direct(t, "zarf_registry_prune", ansible.Args{"keep_versions": 3}, ansible.On(auditor)).Is(t, ansible.OK)

	t.Log("Killed while it collects: kubectl recovers.")
	c.killAt(t, "collecting garbage")
	c.recovers(t, "zarf_kubectl", ansible.Args{"args": []string{"get", "namespaces"}})
	ansible.Direct(t, "zarf_init", initArgs, ansible.On(auditor)).Is(t, ansible.OK)
	assert.Assert(t, cmp.Len(auditor.Writes(t), 0))
	assert.Assert(t, !strings.Contains(c.Kubectl(t, "get", "deployment/zarf-docker-registry", "--namespace=zarf",
		"--output=jsonpath={.metadata.managedFields[*].manager}").OK(t), "zarf-ansible"))
}
