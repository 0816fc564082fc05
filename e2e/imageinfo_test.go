package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
)

// The two LONG containers' names are the same as far as the agent's annotation goes.
const mixedWorkloads = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      initContainers: [{name: prepare, image: registry.test/java/prepare:2.15.0, command: ["true"]}]
      containers:
        - {name: LONG-1, image: registry.test/java/orders:2.14.1}
        - {name: LONG-2, image: registry.test/java/search:2.17.1}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "@yearly"
  suspend: true
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: registry.test/java/nightly:2.16.0}]}}}}
`

func TestImageInfoReadsWhatRealPodsRun(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	pkg := fixture.FromFiles(t, fixture.Files{"workloads.yaml": mixedWorkloads, "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: what-runs, version: 1.0.0}
components:
  - name: all
    required: true
    manifests: [{name: all, namespace: what-runs, files: [workloads.yaml]}]
    images: [registry.test/java/prepare:2.15.0, registry.test/java/orders:2.14.1, registry.test/java/search:2.17.1,
      registry.test/java/nightly:2.16.0, registry.test/java/debug:2.20.0]
`}, fixture.Replace("LONG", strings.Repeat("c", 55)), fixture.WithSBOMs())
	c.Zarf(t, "package", "deploy", pkg, "--confirm").OK(t)
	pod := c.ReadyPods(t, "what-runs", "app=web")[0].Name
	c.Kubectl(t, "debug", pod, "--namespace=what-runs", "--container=debug", "--profile=baseline", "--image="+fixture.JavaImages+"debug:2.20.0").OK(t)
	c.Kubectl(t, "wait", "pod/"+pod, "--namespace=what-runs", "--for=jsonpath={.status.ephemeralContainerStatuses[0].state.running}").OK(t)
	loose := t.TempDir()
	ansible.Direct(t, "zarf_package_sbom", ansible.Args{"package": pkg, "dest": loose}).Is(t, ansible.Changed)

	const find = "pkg:maven/org.apache.logging.log4j/log4j-core < 2.17"
	check := func(task ansible.Task) {
		t.Helper()
		var images []struct {
			Reference, Digest, Status string
			Packages                  []string
			Workloads                 []struct {
				Kind, Name string
				Pods       int
			}
		}
		task.Decode(t, "images", &images)
		got := map[string]string{}
		for _, image := range images {
			got[strings.TrimPrefix(image.Reference, fixture.ImageHost+"/")] = fmt.Sprintf("%s %v %.7s %v", image.Status, image.Packages, image.Digest, image.Workloads)
		}
		t.Log(got)
		for reference, want := range map[string]string{
			"java/prepare:2.15.0": "found [what-runs] sha256: [{Deployment web 1}]",
			"java/orders:2.14.1":  "found [what-runs] sha256: [{Deployment web 1}]",
			"java/search:2.17.1":  "clean [what-runs] sha256: [{Deployment web 1}]",
			"java/debug:2.20.0":   "clean [what-runs] sha256: [{Deployment web 1}]",
			"java/nightly:2.16.0": "found [what-runs] sha256: [{CronJob nightly 0}]",
			"pause:1":             "unknown [] sha256:",
		} {
			assert.Check(t, cmp.Contains(got[reference], want), reference)
		}
		assert.Check(t, cmp.Regexp(`zarf/agent:\S+:unknown \[init\]`, fmt.Sprint(got)))
		assert.Check(t, cmp.Regexp(`library/registry:\S+:unknown \[init\]`, fmt.Sprint(got)))
	}
	for _, source := range []string{pkg, loose} {
		check(ansible.Module(t, "zarf_image_info", ansible.Args{"sboms": []string{source}, "find": []string{find}}, ansible.On(c)).Is(t, ansible.OK))
	}

	reports := t.TempDir()
	ansible.Playbook(t, "airgap.zarf.audit", ansible.On(c), ansible.Vars(ansible.Args{
		"zarf_audit_hosts": "localhost", "zarf_report_dir": reports, "zarf_audit_find": find, "zarf_packages_to_deploy": []string{pkg},
	}))
	audited := auditIn(t, reports)["localhost"]
	t.Log(audited.Status, audited.Text("findings"))
	check(audited)
	assert.Check(t, cmp.Contains(audited.Text("unlisted"), `"init"`))
}
