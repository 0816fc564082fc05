package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/server"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const metalsoftSource = "collection/extensions/metalsoft"

type metalsoftLabelled struct{ Label string }

type metalsoftStage struct {
	Stage string
	Tasks []struct {
		Label, TaskType string
		Options         struct {
			Asset, Playbook  string
			ExecutionTimeout int
		}
	}
}

type metalsoftExtension struct {
	Icon           string
	Dependencies   struct{ ControllerVersion string }
	Infrastructure struct {
		InstanceArrays []struct{ Label, ServerType string }
	}
	Inputs []struct {
		Label, InputType string
		IsPassword       bool
		Options          map[string]any
	}
	Outputs                    []metalsoftLabelled
	Assets                     []struct{ Label, URL string }
	OnCreate, OnEdit, OnDelete []metalsoftStage
}

func metalsoftDefinition(t *testing.T) (extension metalsoftExtension, outputs []string) {
	t.Helper()
	assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, tools.Root(metalsoftSource, "extension.json"))), &extension))
	for _, output := range extension.Outputs {
		outputs = append(outputs, output.Label)
	}
	return extension, outputs
}

// metalsoftRun does what the platform does for one task, and returns the output and what the task left in context.json.
func metalsoftRun(t *testing.T, bundle fs.FS, playbook string, groups, extravars ansible.Args) (tools.Output, ansible.Args) {
	t.Helper()
	folder, asJSON := t.TempDir(), func(value any) string {
		text, err := json.Marshal(value)
		assert.NilError(t, err)
		return string(text)
	}
	project := filepath.Join(folder, "project")
	defer func() { assert.Check(t, os.RemoveAll(project)) }()
	assert.NilError(t, os.CopyFS(project, bundle))
	assert.NilError(t, os.Rename(filepath.Join(project, playbook), filepath.Join(project, "job.yml")))
	children := ansible.Args{}
	for label, hosts := range groups {
		children[label] = ansible.Args{"hosts": hosts}
	}
	tools.WriteFiles(t, folder, map[string]string{
		"inventory/inventory.yaml": asJSON(ansible.Args{"all": ansible.Args{"children": children}}), "env/extravars": asJSON(extravars),
	})
	output := tools.Run(t, ansible.Command(t, "ansible-runner", []string{"run", folder, "--playbook=job.yml", "--ident=task", "-v"}, ansible.With(ansible.Core214),
		ansible.Env("ANSIBLE_RUNNER_IDENT=task", "ANSIBLE_COLLECTIONS_PATH="+t.TempDir(), "HOME="+t.TempDir(), "ANSIBLE_NOCOLOR=1",
			"PATH="+tools.Path("debian/ansible/launch")+":/usr/bin:/bin")))
	var context ansible.Args
	if output.ExitCode == 0 {
		assert.NilError(t, json.Unmarshal([]byte(tools.ReadFile(t, folder, "artifacts/task/context.json")), &context))
	}
	return output, context
}

// The leaving node has no kubelet, so its pod must go with no grace period.
const metalsoftLeavingNode = `
apiVersion: v1
kind: Node
metadata: {name: old.site.example}
status: {nodeInfo: {architecture: amd64}}
---
apiVersion: v1
kind: Pod
metadata: {name: tenant, namespace: default}
spec:
  nodeName: old.site.example
  terminationGracePeriodSeconds: 0
  tolerations: [{operator: Exists}]
  containers: [{name: main, image: "` + fixture.BaseImage + `"}]
`

func TestMetalSoftBundleLifecycle(t *testing.T) {
	t.Parallel()
	archive, err := zip.OpenReader(strings.TrimSpace(tools.Go(t, "run", "./tools/cmd/bundle", t.TempDir(), ansible.Binary(t, "zarf_multicall"))))
	assert.NilError(t, err)
	defer archive.Close()
	for _, file := range archive.File {
		assert.Assert(t, file.Mode() == 0o644 && filepath.Base(file.Name) != "job.yml", file.Name)
	}
	unpacked := t.TempDir()
	assert.NilError(t, os.CopyFS(unpacked, archive))
	bundle := os.DirFS(unpacked)
	pkg := fixture.Settings(t, "metal", fixture.Replace("MESSAGE", "DOMAIN"))
	c := cluster.Fresh(t)
	node := strings.Fields(c.Kubectl(t, "get", "nodes", "--output=jsonpath={.items[*].metadata.name}").OK(t))[0]
	_, port, _ := strings.Cut(server.FreeAddress(t), ":")
	up, down := ansible.Args{"ansible_connection": "local", "ansible_become": false}, ansible.Args{"ansible_host": "127.0.0.1", "ansible_port": port}
	steady := ansible.Args{"servers": ansible.Args{"first": up}}
	_, outputs := metalsoftDefinition(t)

	inputs := ansible.Args{
		"package_source": filepath.Dir(pkg), "packages": fmt.Sprintf(`[{"path": %q, "connected": true}]`, filepath.Base(pkg)),
		"package_variables": `{"PASSWORD": "hunter2 {{ undefined }}", "domain": "input.example"}`,
	}
	task := func(playbook string, groups, context ansible.Args) (string, ansible.Args) {
		output, written := metalsoftRun(t, bundle, playbook, groups, ansible.Args{
			"extensionInstanceVariables": inputs, "extensionInstanceRecordSet": ansible.Args{"baseDomain": "site.example"}, "context": context,
			"configVars": ansible.Args{"kubeconfig_paths": "/absent, " + c.Kubeconfig(), "node_labels": "tier=gold, zone=a"},
		})
		text := output.OK(t)
		assert.Assert(t, strings.Contains(strings.SplitN(text, "TASK [", 3)[1], "zarf-metalsoft "+fmt.Sprint(written["bundle_version"])), text)
		assert.Assert(t, !strings.Contains(text, "hunter2") && !strings.Contains(text, "key-data"), text)
		for _, label := range outputs {
			assert.Assert(t, cmp.Contains(written, label))
		}
		maps.Copy(inputs, written)
		return text, written
	}

	_, written := task("deploy.yaml", steady, nil)
	assert.Equal(t, c.ConfigMap(t, "metal", "metal")["message"], "site.example")
	assert.Equal(t, written["deployed_packages"], "metal")

	kubeconfig := tools.ReadFile(t, c.Kubeconfig())
	text, written := task("deploy.yaml", ansible.Args{"servers": ansible.Args{"first": down}}, ansible.Args{"kubeconfig": kubeconfig, "join_url": "kept"})
	assert.Assert(t, cmp.Contains(text, " changed=0 "))
	assert.Assert(t, written["cluster_kubeconfig"] == kubeconfig && written["join_url"] == "kept")

	c.Apply(t, metalsoftLeavingNode)
	c.Kubectl(t, "delete", "configmap", "metal", "--namespace=metal").OK(t)
	scaling := func(leaving, joining ansible.Args) ansible.Args {
		return ansible.Args{
			"servers": ansible.Args{node: joining, "first": up}, "servers_scale_in": ansible.Args{"old": leaving}, "servers_scale_out": ansible.Args{node: joining},
		}
	}
	nodes := func(selector string) string {
		return strings.TrimSpace(c.Kubectl(t, "get", "nodes", "--output=name", "--selector="+selector).OK(t))
	}
	_, written = task("scale.yaml", scaling(up, down), nil)
	assert.Equal(t, written["scale_stage"], "preDeploy")
	assert.Equal(t, nodes("")+" "+nodes("tier"), "node/"+node+" ")
	assert.Assert(t, c.Kubectl(t, "get", "pod", "tenant").ExitCode != 0)
	assert.Assert(t, c.Kubectl(t, "get", "configmap", "metal", "--namespace=metal").ExitCode != 0)

	task("scale.yaml", scaling(down, up), nil)
	assert.Equal(t, nodes("tier=gold,zone=a,zarf.metalsoft/instance-array=servers"), "node/"+node)
	assert.Equal(t, c.ConfigMap(t, "metal", "metal")["message"], "site.example")

	t.Log("an edit that adds no server")
	text, _ = task("scale.yaml", ansible.Args{"servers": ansible.Args{"first": up}, "servers_scale_in": ansible.Args{"old": down}}, nil)
	assert.Assert(t, cmp.Contains(text, " changed=0 "))

	_, written = task("delete.yaml", steady, nil)
	assert.Equal(t, written["deployed_packages"], "")
	assert.Assert(t, c.Kubectl(t, "get", "configmap", "metal", "--namespace=metal").ExitCode != 0)

	t.Log("a folder in place of a list")
	inputs["packages"], inputs["package_source"] = "", filepath.Dir(fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: found, yolo: true}\n" +
			"components: [{name: found, required: true, manifests: [{name: found, namespace: found, files: [found.yaml]}]}]",
		"found.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: found}, data: {message: '###ZARF_VAR_DOMAIN###'}}",
	}))
	task("deploy.yaml", steady, nil)
	assert.Equal(t, c.ConfigMap(t, "found", "found")["message"], "site.example")

	output, _ := metalsoftRun(t, bundle, "deploy.yaml", ansible.Args{"others": ansible.Args{"first": up}},
		ansible.Args{"extensionInstanceVariables": inputs})
	assert.Assert(t, output.ExitCode != 0 && strings.Contains(output.Stdout, "The group servers matches no host"), output.Stdout)

	inputs["ready_timeout"] = "1"
	output, _ = metalsoftRun(t, bundle, "scale.yaml",
		ansible.Args{"servers": ansible.Args{"lost": down}, "servers_scale_out": ansible.Args{"lost": down}},
		ansible.Args{"extensionInstanceVariables": inputs, "context": ansible.Args{"scale_stage": "preDeploy"}})
	assert.Assert(t, output.ExitCode != 0 && strings.Contains(output.Stdout, "No Ready node for lost"), output.Stdout)
}

func TestMetalSoftRendersOffline(t *testing.T) {
	t.Parallel()
	run := ansible.Playbook(t, "testdata/metalsoft/render.yml",
		ansible.Env("ANSIBLE_FILTER_PLUGINS="+tools.Root(metalsoftSource, "roles/stack/filter_plugins"), "PYTHONDONTWRITEBYTECODE=1")).OK(t)

	extension, outputs := metalsoftDefinition(t)
	var inputs, secrets, serverTypes []string
	for _, input := range extension.Inputs {
		assert.Assert(t, input.Options != nil, "the platform requires options in %s", input.Label)
		if input.InputType == "ExtensionInputServerType" { // It is for the platform, and no playbook reads it.
			serverTypes = append(serverTypes, "{{"+input.Label+"}}")
			continue
		}
		inputs = append(inputs, input.Label)
		if input.IsPassword {
			secrets = append(secrets, input.Label)
		}
		assert.Assert(t, !slices.Contains(outputs, input.Label), input.Label)
	}
	assert.DeepEqual(t, inputs, run.Task(t, "List the inputs").Strings("msg"))
	assert.DeepEqual(t, secrets, []string{"kubeconfig", "package_variables", "oci_password"})
	assert.Assert(t, extension.Icon != "" && extension.Dependencies.ControllerVersion != "" && len(extension.Infrastructure.InstanceArrays) > 0)
	for _, array := range extension.Infrastructure.InstanceArrays {
		assert.Check(t, cmp.Contains(serverTypes, array.ServerType), array.Label)
	}
	assert.Assert(t, len(extension.Assets) == 1 && len(extension.Assets[0].URL) <= 128)
	assert.Equal(t, extension.OnEdit[0].Stage+" "+extension.OnEdit[1].Stage, "preDeploy postDeploy")
	for _, stage := range slices.Concat(extension.OnCreate, extension.OnEdit, extension.OnDelete) {
		for _, task := range stage.Tasks {
			_, err := os.Stat(tools.Root(metalsoftSource, task.Options.Playbook))
			assert.NilError(t, err)
			assert.Assert(t, task.TaskType == "ExtensionTaskAnsible" && task.Options.Asset == extension.Assets[0].Label && task.Options.ExecutionTimeout > 3600, task)
		}
	}
}
