package api

import (
	"crypto/sha256"
	"fmt"
	"maps"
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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// bundleTask is a task of zarf_stack for a bundle.
type bundleTask struct {
	*cluster.Cluster
	auditor *cluster.User
	args    ansible.Args
}

func newBundleTask(t *testing.T, c *cluster.Cluster, bundle string) bundleTask {
	t.Helper()
	// The audit log must know the user, though a refusal may come before any request.
	auditor := c.NewUser(t)
	c.Kubectl(t, "--kubeconfig="+auditor.Kubeconfig(), "get", "namespaces").OK(t)
	return bundleTask{c, auditor, ansible.Args{"name": "bundled", "bundle": bundle, "cache": t.TempDir(), "directory": t.TempDir()}}
}

func (b bundleTask) with(more ansible.Args) bundleTask {
	b.args = maps.Clone(b.args)
	maps.Copy(b.args, more)
	return b
}

// audited runs the task, which must write nothing.
func (b bundleTask) audited(t *testing.T, options ...ansible.Option) ansible.Task {
	t.Helper()
	task := ansible.Direct(t, "zarf_stack", b.args, append(options, ansible.On(b.auditor), ansible.Diff())...)
	assert.Assert(t, cmp.Len(b.auditor.Writes(t), 0), task.Output)
	return task
}

// converges requires check mode, and a real run that is bound to its plan, to give the packages these statuses, and the next run to be ok.
func (b bundleTask) converges(t *testing.T, want ...string) ansible.Run {
	t.Helper()
	check := b.audited(t, ansible.Check()).Is(t, ansible.Changed)
	bound := b.with(ansible.Args{"plan_digest": check.Text("zarf.planDigest")})
	run := ansible.Run{Tasks: []ansible.Task{check, ansible.Direct(t, "zarf_stack", bound.args, ansible.On(b), ansible.Diff())}}
	for _, task := range run.Tasks {
		var packages []struct{ Name, Status string }
		task.Is(t, ansible.Changed).Decode(t, "zarf.packages", &packages)
		var got []string
		for _, pkg := range packages {
			got = append(got, pkg.Name+" "+pkg.Status)
		}
		assert.DeepEqual(t, got, want)
	}
	run.Tasks = append(run.Tasks, b.audited(t).Is(t, ansible.OK))
	return run
}

func (b bundleTask) isRefused(t *testing.T, phrases ...string) {
	t.Helper()
	b.audited(t, ansible.Check()).Is(t, ansible.Failed, phrases...)
	b.audited(t).Is(t, ansible.Failed, phrases...)
}

func bundled(t *testing.T, source string, options ...fixture.Option) string {
	t.Helper()
	return fixture.Package(t, tools.Root("e2e/testdata/bundle", source), append(options, fixture.Replace("PKG", "bundled"))...)
}

func TestABundle(t *testing.T) {
	t.Parallel()
	key := fixture.Key(t, "bundle")
	path := fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: shop, version: 0.1.0}
packages:
  - name: db
    path: %s
    optionalComponents: [backups]
    publicKey: %q
    exports: [{name: DB_HOST}, {name: DB_LOGIN}, {name: DOMAIN}]
  - name: front
    path: %[3]s
    namespace: blue
    imports: [{name: DB_LOGIN, package: db}]
    overrides:
      web:
        site:
          values: [{path: dsn, value: "shop:${DB_LOGIN}@${DB_HOST}"}, {path: "ports[0].port", value: "80"}]
          variables:
            - {name: replicas, path: replicas, default: 1}
            - {name: motd, path: motd, type: file}
            - {name: licence, path: licence, sensitive: true}
  - {name: front, path: %[3]s, namespace: green}
  - {name: admin, path: %[3]s, overrides: {web: {site: {namespace: admin}}}}
`, bundled(t, "db", fixture.Signed(key)), tools.ReadFile(t, key.Public), bundled(t, "web"))).Tarball(t)
	folder := t.TempDir()
	tools.WriteFiles(t, folder, fixture.Files{
		"motd.txt":        "hello, {you}\n",
		"uds-config.yaml": "\ufeffvariables:\r\n  db: {domain: shop.example}\r\n  front: {replicas: 2, motd: motd.txt, licence: canary-licence}\r\n",
	})
	task := newBundleTask(t, initialisedBare(t), path).with(ansible.Args{
		"uds_config": filepath.Join(folder, "uds-config.yaml"), "shasum": fmt.Sprintf("%x", sha256.Sum256([]byte(tools.ReadFile(t, path)))),
	})
	task.with(ansible.Args{"shasum": strings.Repeat("0", 64)}).isRefused(t, "its SHA-256 is")
	task.with(ansible.Args{"overrides": ansible.Args{"db": ansible.Args{"components": "metrics"}}}).isRefused(t, "metrics is selected, and was left out")
	task.with(ansible.Args{"uds_config": nil, "set_variables": ansible.Args{"DOMAIN": "x", "motd": "none"}}).isRefused(t, "the file of the variable MOTD")

	run := task.converges(t, "db changed", "front changed", "front changed", "admin changed")
	scenario.Hides(t, run, "canary-42-login", "canary-licence")
	for _, task := range run.Tasks {
		assert.Check(t, cmp.Len(task.Strings("warnings"), 0))
	}
	plain := map[string]string{"host": `"db.internal"`, "domain": `"shop.example"`}
	blue := map[string]string{
		"dsn": `"shop:canary-42-login@db.internal"`, "ports": `[{"port":80}]`, "replicas": "2", "motd": `"hello, {you}\n"`, "licence": `"canary-licence"`,
	}
	maps.Copy(blue, plain)
	for namespace, want := range map[string]map[string]string{"blue": blue, "green": plain, "admin": plain} {
		assert.DeepEqual(t, task.ConfigMap(t, namespace, "site"), want)
	}
	configMaps := func() []string {
		return strings.Fields(task.Kubectl(t, "get", "configmaps", "--all-namespaces", "--selector=zarf.dev/package", "--output=jsonpath={..metadata.name}").OK(t))
	}
	assert.DeepEqual(t, configMaps(), []string{"site", "site", "backups", "db", "site"})
	assert.Assert(t, cmp.Contains(string(task.Secret(t, "zarf", "zarf-package-db")["data"]), `"dev.uds.bundle.version":"0.1.0"`))

	task.Kubectl(t, "delete", "configmap/site", "--namespace=admin").OK(t)
	tuned := task.with(ansible.Args{"overrides": ansible.Args{"front": ansible.Args{"set_variables": ansible.Args{"replicas": 5, "licence": "canary-renewed"}}}})
	scenario.Hides(t, tuned.converges(t, "db ok", "front changed", "front ok", "admin changed"), "canary-42-login", "canary-licence", "canary-renewed")
	assert.Equal(t, task.ConfigMap(t, "blue", "site")["replicas"], "5")

	// With no receipt, as after uds-cli, it is adopted. It gets the exports of a package that is skipped.
	task.Kubectl(t, "delete", "secret/zarf-ansible.admin", "--namespace=zarf").OK(t)
	only := ansible.Direct(t, "zarf_stack", tuned.with(ansible.Args{"only": "admin"}).args, ansible.On(task), ansible.Env("UDS_DOMAIN=other")).Is(t, ansible.OK)
	assert.Assert(t, cmp.Contains(only.Text("warnings"), "UDS_DOMAIN is set and has no effect"))

	task.with(ansible.Args{"state": "absent"}).converges(t, "admin changed", "front changed", "front changed", "db changed")
	assert.Assert(t, cmp.Len(configMaps(), 0))
}

func TestABundleWithImages(t *testing.T) {
	t.Parallel()
	bundle := fixture.NewBundle(t, `
metadata: {name: images, version: 0.1.0}
packages: [{name: pictures, optionalComponents: [wanted], path: `+fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: images, version: 1.0.0}
components:
  - {name: wanted, images: ["registry.test/bundled/wanted:1"]}
  - {name: left-out, images: ["registry.test/bundled/left-out:1"]}
`})+`}]`)
	origin := newRegistry(t)
	digest, front := bundle.Publish(t, origin.Address, origin.Crane()...), server.NewFront(t, origin)
	s := newSite(t)
	fromFile := newBundleTask(t, s.Cluster, bundle.Tarball(t)).with(ansible.Args{"plain_http": true})
	fromRegistry := fromFile.with(ansible.Args{
		"bundle": "oci://" + front.Address + "/images:0.1.0", "shasum": digest, "oci_username": origin.Username, "oci_password": origin.Password,
	})
	for _, task := range []bundleTask{fromFile, fromRegistry} {
		s.reset(t, nil)
		task.with(ansible.Args{"overrides": ansible.Args{"pictures": ansible.Args{"components": "*"}}}).isRefused(t, "left-out is selected, and was left out")
		task.converges(t, "pictures changed")
		pushed := tags(t, s.registry)
		assert.Assert(t, len(pushed) == 2 && !strings.Contains(fmt.Sprint(pushed), "left-out"), pushed)
	}
	front.Requests()
	fromRegistry.audited(t).Is(t, ansible.OK)
	assert.DeepEqual(t, front.Requests(), map[string]int{"GET manifests": 2})
	fromFile.audited(t).Is(t, ansible.OK)
}

func TestABundleWithPhases(t *testing.T) {
	t.Parallel()
	initialise := newInit(t, "")
	between := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: tools, version: 1.0.0}
variables: [{name: MADE_BETWEEN, default: later}]
components: [{name: tool, required: true, actions: {onDeploy: {before: [{cmd: "true"}]}}}]
`})
	definition := fmt.Sprintf(`
metadata: {name: phases, version: 0.1.0}
packages:
  - {name: init, path: %[1]s, optionalComponents: [git-server]}
  - {name: db, path: %[2]s}
  - {name: between, path: %[3]s, exports: [{name: MADE_BETWEEN}]}
  - {name: db, path: %[2]s, optionalComponents: [metrics]}
  - {name: init, path: %[1]s, optionalComponents: [zarf-agent]}
`, initialise.args["init_package"], bundled(t, "db"), between)
	config := filepath.Join(t.TempDir(), "uds-config.yaml")
	assert.NilError(t, os.WriteFile(config, []byte("variables: {init: {init_storage_class: fast}}"), 0o600))
	task := newBundleTask(t, initialise.Cluster, fixture.NewBundle(t, definition).Tarball(t)).with(ansible.Args{"uds_config": config})
	task.converges(t, "init changed", "db changed", "between changed", "db changed", "init changed")
	assert.Assert(t, cmp.Contains(string(task.Secret(t, "zarf", "zarf-state")["state"]), `"storageClass":"fast"`))
	for _, component := range []string{"zarf-agent", "git-server"} {
		assert.Assert(t, cmp.Contains(string(task.Secret(t, "zarf", "zarf-package-init")["data"]), `"name":"`+component+`","observedGeneration"`))
	}
}

func TestABundleWhosePhasesUndoEachOther(t *testing.T) {
	t.Parallel()
	task := newBundleTask(t, cluster.SharedBare(t), fixture.NewBundle(t, fmt.Sprintf(`
metadata: {name: rivals, version: 0.1.0}
packages: [{name: rival, path: %[1]s}, {name: rival, path: %[1]s, overrides: {web: {site: {values: [{path: a, value: 1}]}}}}]
`, bundled(t, "web"))).Tarball(t))
	assert.Assert(t, cmp.Contains(task.audited(t, ansible.Check()).Text("warnings"), "packages 1 and 2 of the bundle both deploy component web of rival"))
}

func TestRemovingAPartialPackageThatNeedsNoCluster(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	args := ansible.Args{"name": "host", "directory": folder, "bundle": fixture.NewBundle(t, `
metadata: {name: host, version: 0.1.0}
packages: [{name: renamed, optionalComponents: [tool], path: `+fixture.FromFiles(t, fixture.Files{"note": "", "zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: host-tools, version: 1.0.0}
components:
  - {name: tool, files: [{source: note, target: note}], actions: {onRemove: {before: [{cmd: rm note}]}}}
  - {name: left-out, files: [{source: note, target: other}]}
`})+`}]`).Tarball(t)}
	state := ansible.Env("XDG_STATE_HOME=" + t.TempDir())
	for _, args["state"] = range []string{"present", "absent"} {
		ansible.Direct(t, "zarf_stack", args, state).Is(t, ansible.Changed)
		ansible.Direct(t, "zarf_stack", args, state).Is(t, ansible.OK)
		_, err := os.Stat(filepath.Join(folder, "note"))
		assert.Equal(t, err == nil, args["state"] == "present")
	}
}
