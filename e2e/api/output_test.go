package api

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/scenario"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

// readableLine is the most that a line of -v may have.
const readableLine = 500

const everyKindOfTask = `
- hosts: localhost
  gather_facts: false
  tasks:
    - name: init
      airgap.zarf.zarf_init: {init_package: "{{ init }}", components: zarf-agent}
    - name: deploy
      airgap.zarf.zarf_package_deploy: {package: "{{ zarf_package }}", namespace: alone}
      register: deployed
    - name: stack
      airgap.zarf.zarf_stack: {packages: "{{ stacked }}"}
      register: stack
    - name: kubectl
      airgap.zarf.zarf_kubectl: {args: [get, configmap/role, --namespace=alone, --output=name]}
    - name: looped
      airgap.zarf.zarf_kubectl: {args: [create, configmap, "{{ item.name }}", --namespace=alone]}
      loop: [{name: shown}, {name: unseen, hide: true}]
      no_log: "{{ item.hide | default(false) }}"
    - name: hidden
      airgap.zarf.zarf_package_remove: {package: role, namespace: alone}
      no_log: true
    - name: registered
      ansible.builtin.debug:
        msg: "{{ deployed.zarf.package.name }} {{ deployed.zarf.reasons.0.reason }} {{ stack.zarf.packages.2.zarf.package.releases.0.revision }}"
    - ansible.builtin.include_role: {name: "airgap.zarf.{{ item }}"}
      loop: [deploy_packages, package_inspect, packages, state, prerequisites]
    - name: failed
      airgap.zarf.zarf_stack: {packages: "{{ stacked + [{'path': 'absent.tar.zst'}] }}"}
      ignore_errors: true
`

func TestEveryLineOfVerboseOutputIsReadable(t *testing.T) {
	t.Parallel()
	for _, core := range []ansible.Core{ansible.Default, ansible.Core214} {
		t.Run(string(core), func(t *testing.T) {
			t.Parallel()
			items := []ansible.Args{roleItem(t, "one", nil), roleItem(t, "two", nil), roleItem(t, "three", nil)}
			run := ansible.Playbook(t, everyKindOfTask, ansible.With(core), ansible.On(initialisedBare(t)), ansible.Verbosity(1), ansible.Vars(ansible.Args{
				"init": fixture.BareInit(t), "zarf_package": fixture.Settings(t, "role"), "stacked": items, "zarf_packages_to_deploy": items,
			})).OK(t)
			for _, task := range strings.Split(run.Output, "TASK ")[1:] {
				lines := strings.Split(task, "\n")
				longest := slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })
				t.Logf("%d bytes: %s", len(longest), strings.TrimRight(lines[0], " *"))
				assert.Check(t, len(longest) <= readableLine, "%.300s", longest)
			}
			assert.Equal(t, run.Task(t, "registered").Text("msg"), "role new 1")
			assert.Check(t, cmp.Contains(run.Output, "[localhost] "+run.Task(t, "deploy").Is(t, ansible.Changed).Text("msg")+"\n"))
			assert.Check(t, cmp.Contains(run.Output, "[localhost] stack: 3 ok\n"))
			assert.Check(t, cmp.Contains(run.Output, "[localhost]   configmap/role\n"))
			assert.Check(t, cmp.Contains(run.Output, "[localhost]   configmap/shown created\n"))
			assert.Check(t, cmp.Contains(run.Output, "[localhost]   role 1.0.0 two\n[localhost]   The result is too long for -v, and -vv shows it\n"))
			assert.Check(t, !strings.Contains(run.Output, "it is not deployed"))
			assert.Check(t, !strings.Contains(run.Output, "removed role") && !strings.Contains(run.Output, "unseen"))
		})
	}
}

func TestNoRoleQuotesItsSource(t *testing.T) {
	t.Parallel()
	run := ansible.Tasks(t, `
- ansible.builtin.include_role: {name: "airgap.zarf.{{ item }}", apply: {ignore_errors: true}}
  loop: [deploy_packages, package_inspect, packages, plan_packages, prerequisites, state]
- ansible.builtin.include_role: {name: airgap.zarf.package_inspect, apply: {ignore_errors: true}}
  vars: {zarf_package: shop, zarf_verify: alway}
- name: own
  airgap.zarf.zarf_package_inspect: {}
`, ansible.With(ansible.Core220), ansible.Vars(ansible.Args{"zarf_kubeconfig": "/absent", "zarf_packages_to_deploy": []string{"absent.tar.zst"}, "zarf_plan_use_cluster": false}))
	run.Task(t, "Report why the stack failed").Is(t, ansible.Failed, "absent.tar.zst")
	run.Task(t, "Check that a folder is named").Is(t, ansible.Failed, "Set zarf_plan_directory")
	run.Task(t, "Read zarf's state").Is(t, ansible.Failed, "no kubeconfig found")
	assert.Check(t, cmp.Contains(run.Output, "did you mean always?"))
	roles, own, _ := strings.Cut(run.Output, "TASK [own]")
	assert.Check(t, !strings.Contains(roles, "Origin:"), roles)
	assert.Check(t, cmp.Contains(own, "Origin:"), "a user's own task is still pointed out")
}

func TestAPackagesUnhealthyWorkloadsShareOneWarning(t *testing.T) {
	t.Parallel()
	app := newApp(t, "unhealthy", "leftovers")
	files := fixture.Files{"zarf.yaml": "kind: ZarfPackageConfig\nmetadata: {name: PKG}\ncomponents:\n"}
	for _, component := range []string{"web", "db"} {
		files["zarf.yaml"] += fmt.Sprintf("  - {name: %[1]s, required: true, manifests: [{name: %[1]s, namespace: PKG, noWait: true, files: [%[1]s.yaml]}]}\n", component)
		for i := range 2 {
			files[component+".yaml"] += fmt.Sprintf("---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s-%d}, spec: {selector: {matchLabels: {a: b}}, "+
				"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: none}]}}}}\n", component, i)
		}
	}
	app.Args["package"] = fixture.FromFiles(t, files, fixture.Replace("PKG", app.Name))
	app.Deploy(t).Is(t, ansible.Changed)
	warning := app.IsOK(t, "4 workloads match the package but are not healthy: ").Text("warnings.0")
	for _, name := range []string{"web-0", "web-1", "db-0", "db-1"} {
		assert.Check(t, cmp.Contains(warning, "Deployment "+app.Name+"/"+name+" ("))
	}
}

func TestAnUnknownParameterIsGivenOnlyNearNames(t *testing.T) {
	t.Parallel()
	assert.Equal(t, ansible.Direct(t, "zarf_package_info", ansible.Args{"timeout": 1, "contxt": "a"}).Is(t, ansible.Failed).Text("msg"), `2 bad parameters:
- contxt is not a parameter; did you mean context?
- timeout is not a parameter; no known name is near it
To list the parameters, run: ansible-doc airgap.zarf.zarf_package_info`)
}

const hostFiles = `kind: ZarfPackageConfig
metadata: {name: PKG}
variables: [{name: GREETING, default: hello}, {name: PHRASE, sensitive: true}]
components:
  - name: host
    required: true
    files:
      - {source: app.conf, target: app.conf, template: true, symlinks: [link.conf]}
      - {source: large.txt, target: large.txt}
      - {source: blob, target: blob}
  - {name: cluster, required: true, manifests: [{name: cluster, namespace: PKG, files: [manifest.yaml]}]}
`

func TestTheDiffShowsHostFiles(t *testing.T) {
	t.Parallel()
	app := newApp(t, "host-files", "leftovers")
	app.Args["package"] = fixture.FromFiles(t, fixture.Files{
		"zarf.yaml": hostFiles, "large.txt": strings.Repeat("a line\n", 20_000), "blob": "\x00\x01",
		"manifest.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: unchanging}\n",
		"app.conf":      "greeting = ###ZARF_VAR_GREETING###\nlogin = ###ZARF_VAR_PHRASE###\nshouted = {{ .Variables.PHRASE | upper }}\n",
	}, fixture.Replace("PKG", app.Name))
	conf := "file " + app.Path("app.conf")
	converge := func(greeting, phrase string) ansible.Task {
		run := app.With(ansible.Args{"set_variables": ansible.Args{"GREETING": greeting, "PHRASE": phrase}}).Converges(t)
		scenario.Hides(t, run, "first-canary", "FIRST-CANARY", "second-canary", "SECOND-CANARY")
		assert.DeepEqual(t, scenario.Diffs(t, run.Task(t, scenario.Check)), scenario.Diffs(t, run.Task(t, scenario.Apply)))
		return run.Task(t, scenario.Check)
	}
	assert.DeepEqual(t, scenario.Diffs(t, converge("hello", "first-canary"))[2:], []scenario.Diff{
		{Header: conf + " (created)", After: "greeting = hello\nlogin = ********\nshouted = ********\n"},
		{Prepared: fmt.Sprintf("file %s (created): a binary file of 2 B\nfile %s (created): a large file of 140 kB\nfile %s (created): a link to app.conf\n",
			app.Path("blob"), app.Path("large.txt"), app.Path("link.conf"))},
	})
	key := strings.ReplaceAll(conf, app.Name, "PKG") + " (updated)"
	assert.DeepEqual(t, app.Edits(t, converge("welcome", "first-canary")), map[string][]string{key: {"-greeting = hello", "+greeting = welcome"}})
	assert.DeepEqual(t, app.Edits(t, converge("welcome", "second-canary")), map[string][]string{key: {
		"-login = ******** (before)", "-shouted = ******** (before)", "+login = ******** (after)", "+shouted = ******** (after)",
	}})
	assert.NilError(t, os.WriteFile(app.Path("app.conf"), []byte(tools.ReadFile(t, app.Path("app.conf"))+"by hand\n"), 0o600))
	assert.DeepEqual(t, app.Edits(t, converge("welcome", "second-canary")), map[string][]string{key: {"-by hand"}})
	assert.Check(t, cmp.Contains(tools.ReadFile(t, app.Path(".app.conf.kept")), "by hand"), "the first copy is that of the edit")
	// A task that has lost its secret cannot search for it.
	assert.Check(t, cmp.Contains(app.Edits(t, converge("welcome", ""))[key], "-login = ******** (before)"))
}

func TestTheDiffListsImagesAndRefsWithTheirDigests(t *testing.T) {
	t.Parallel()
	s, repo := newSite(t), fixture.Repo(t, "listed", fixture.Files{"README": "text"})
	source := "kind: ZarfPackageConfig\nmetadata: {name: listed}\ncomponents:\n  - {name: images, required: true, images: [\"registry.test/one:1\"]}\n" +
		"  - {name: repos, repos: ['" + repo + "']}\n"
	diffOf := func(args ansible.Args, options ...ansible.Option) string {
		return ansible.Direct(t, deployModule, args, append(options, ansible.On(s), ansible.Diff())...).Is(t, ansible.Changed).Text("diff")
	}
	digest := func() string { return tags(t, s.registry)["mirror/one:1"] }

	args := ansible.Args{"package": fixture.FromFiles(t, fixture.Files{"zarf.yaml": source}), "plain_http": true}
	predicted := diffOf(args, ansible.Check())
	assert.Equal(t, diffOf(args), predicted)
	first := digest()
	assert.Check(t, cmp.Contains(predicted, "image registry.test/one:1 (pushed): "+first+`\n`))

	args["force"] = true
	assert.Check(t, !strings.Contains(diffOf(args, ansible.Check()), "(pushed)"))
	args["package"] = fixture.FromFiles(t, fixture.Files{"zarf.yaml": source}, fixture.Rebuild("again"))
	assert.Check(t, cmp.Contains(diffOf(args), "(pushed): "+digest()+", in place of "+first))

	args["components"] = "repos"
	commit := strings.TrimSpace(fixture.Git(t, strings.TrimPrefix(repo, "file://"), "rev-parse", "main"))
	assert.Check(t, cmp.Contains(diffOf(args, ansible.Check()), "repo "+repo+" refs/heads/main (pushed): "+commit))
}
