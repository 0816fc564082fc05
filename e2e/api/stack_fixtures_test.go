package api

import (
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
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// member is a package with one ConfigMap, which holds its variables MESSAGE and LOGIN. All its parts have its name.
type member struct {
	name string
	// needs is the body of its prerequisites document, objects are more manifests, and actions is its component's YAML for them.
	needs, objects, actions string
}

// scripted makes a package run its variable STEP before it deploys, and note its deploy and its removal in the file "log".
const scripted = `{onDeploy: {before: [{cmd: 'eval "$ZARF_VAR_STEP"'}], after: [{cmd: echo PKG >>log}]}, onRemove: {before: [{cmd: echo -PKG >>log}]}}`

func (m member) build(t *testing.T, options ...fixture.Option) string {
	t.Helper()
	files := fixture.Files{
		"zarf.yaml": `kind: ZarfPackageConfig
metadata: {name: PKG, version: 1.0.0}
variables: [{name: MESSAGE, default: hello}, {name: LOGIN, default: unset}, {name: STEP, default: "true"}]
components:
  - name: PKG
    required: true
    manifests: [{name: PKG, namespace: PKG, noWait: true, files: [manifest.yaml]}]
`,
		"manifest.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: PKG}\n" +
			"data: {message: '###ZARF_VAR_MESSAGE###', given: '###ZARF_VAR_LOGIN###'}\n" + m.objects,
	}
	if m.actions != "" {
		files["zarf.yaml"] += "    actions: " + m.actions + "\n"
	}
	if m.needs != "" {
		files["zarf.yaml"] += "documentation: {prerequisites: needs.yaml}\n"
		files["needs.yaml"] = "apiVersion: colonel-byte.dev/v1alpha1\nkind: PackagePrerequisites\nmetadata: {package: PKG, version: 1.0.0}\n" + m.needs
	}
	return fixture.FromFiles(t, files, append(options, fixture.Replace("PKG", m.name))...)
}

func folderOf(t *testing.T, packages ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, path := range packages {
		assert.NilError(t, os.Symlink(path, filepath.Join(folder, filepath.Base(path))))
	}
	return folder
}

func saying(message string) ansible.Args { return ansible.Args{"MESSAGE": message} }

// stackTask is a task of zarf_stack.
type stackTask struct {
	*cluster.Cluster
	auditor *cluster.User
	args    ansible.Args
}

func newStack(t *testing.T, c *cluster.Cluster, items ...ansible.Args) stackTask {
	t.Helper()
	// Stacks of one name on a shared cluster would be one stack.
	directory := t.TempDir()
	s := stackTask{c, c.NewUser(t), ansible.Args{"name": t.Name() + filepath.Base(directory), "directory": directory}}
	// A stack may be refused before its first request, and the audit log must still show that it records this user.
	c.Kubectl(t, "--kubeconfig="+s.auditor.Kubeconfig(), "get", "--raw=/version").OK(t)
	if len(items) > 0 {
		s.args["packages"] = items
	}
	return s
}

func (s stackTask) with(more ansible.Args) stackTask {
	s.args = maps.Clone(s.args)
	maps.Copy(s.args, more)
	return s
}

func (s stackTask) listing(items ...ansible.Args) stackTask {
	return s.with(ansible.Args{"packages": items})
}

func (s stackTask) apply(t *testing.T) ansible.Task {
	t.Helper()
	return ansible.Direct(t, "zarf_stack", s.args, ansible.On(s), ansible.Diff())
}

// audited runs the task, which must write nothing.
func (s stackTask) audited(t *testing.T, options ...ansible.Option) ansible.Task {
	t.Helper()
	task := ansible.Direct(t, "zarf_stack", s.args, append(options, ansible.On(s.auditor), ansible.Diff())...)
	assert.Assert(t, cmp.Len(s.auditor.Writes(t), 0), task.Output)
	return task
}

func (s stackTask) check(t *testing.T) ansible.Task {
	t.Helper()
	return s.audited(t, ansible.Check())
}

// converges requires check mode and the run to give these statuses, and the next run to be ok. It returns all three.
func (s stackTask) converges(t *testing.T, statuses string) (check, apply, again ansible.Task) {
	t.Helper()
	check = hasStatuses(t, s.check(t).Is(t, ansible.Changed), statuses)
	apply = hasStatuses(t, s.apply(t).Is(t, ansible.Changed), statuses)
	return check, apply, hasStatuses(t, s.audited(t).Is(t, ansible.OK), strings.ReplaceAll(statuses, "changed", "ok"))
}

func (s stackTask) isRefused(t *testing.T, phrases ...string) {
	t.Helper()
	s.check(t).Is(t, ansible.Failed, phrases...)
	assert.Equal(t, s.audited(t).Is(t, ansible.Failed, phrases...).Get("changed"), false)
}

func (s stackTask) path(name string) string { return filepath.Join(s.args["directory"].(string), name) }

// log lists what scripted packages have done.
func (s stackTask) log(t *testing.T) string {
	t.Helper()
	return strings.Join(strings.Fields(tools.ReadFile(t, s.path("log"))), " ")
}

func (s stackTask) message(t *testing.T, name string) string {
	t.Helper()
	return s.Kubectl(t, "get", "configmap", name, "--namespace="+name, "--ignore-not-found", "--output=jsonpath={.data.message}").OK(t)
}

// each lists one key of every package in a result.
func each(task ansible.Task, key string) string {
	packages, _ := task.Get("zarf.packages").([]any)
	var values []string
	for _, entry := range packages {
		values = append(values, ansible.Task{Result: entry.(ansible.Args)}.Text(key))
	}
	return strings.Join(values, " ")
}

func hasStatuses(t *testing.T, task ansible.Task, want string) ansible.Task {
	t.Helper()
	assert.Equal(t, each(task, "status"), want, "%s\n%s", task.Text("msg"), each(task, "msg"))
	return task
}

func shown(tasks ...ansible.Task) ansible.Run { return ansible.Run{Tasks: tasks} }
