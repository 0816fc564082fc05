package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	sharedApp = "shared-app"
	// awkwardPassword has something for the kubelet, YAML, Helm and a shell each to misread.
	awkwardPassword = `pa$$word $(HOME) "q" \n '#: {{ a }} é`

	convergeTasks = `
- airgap.zarf.zarf_init: "{{ init }}"
- airgap.zarf.zarf_package_deploy: "{{ app }}"
`
)

// sharedWithOthers is a cluster that other releases of zarf have worked on, with AKS adding to its webhooks.
type sharedWithOthers struct {
	*cluster.Cluster
	init, app ansible.Args
}

func (s sharedWithOthers) play(t *testing.T, tasks string, want ...ansible.Status) ansible.Run {
	t.Helper()
	run := ansible.Tasks(t, tasks, ansible.On(s), ansible.Vars(ansible.Args{"init": s.init, "app": s.app}), ansible.Diff()).OK(t)
	assert.Assert(t, cmp.DeepEqual(run.Statuses(), want), run.Output)
	s.EnforceAsAKS(t, "zarf")
	return run
}

// TestOtherZarfs ages one cluster to each older release in turn, and then hands it to a newer one.
func TestOtherZarfs(t *testing.T) {
	t.Parallel()
	builds := []string{fixture.FullInit(t, fixture.Older(1)), fixture.FullInit(t, fixture.Older(2)), fixture.FullInit(t, fixture.Older(3)), fixture.FullInit(t)}
	s := sharedWithOthers{init: ansible.Args{"init_package": builds[0]}, app: ansible.Args{"package": fixture.App(t, sharedApp)}, Cluster: cluster.Fresh(t)}
	s.Zarf(t, "init", builds[0], "--confirm", "--registry-mode="+s.RegistryMode()).OK(t)
	s.Zarf(t, "package", "deploy", s.app["package"].(string), "--confirm").OK(t)
	s.EnforceAsAKS(t, "zarf")

	passed := t.Run("the git server that the state only names is deployed, on an existing claim", s.addsGitServer)
	for i, older := range otherzarf.OlderReleases {
		passed = passed && t.Run(older.String(), func(t *testing.T) { s.followsOlder(t, older, builds[i+1]) })
	}
	if passed {
		t.Run("v1.0.0", s.followsNewer)
	}
}

func (s sharedWithOthers) addsGitServer(t *testing.T) {
	const password = "given-with-the-component"
	otherzarf.OlderReleases[0].Age(t, s.Cluster)
	s.Apply(t, `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: repositories, namespace: zarf},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}`)
	s.init["components"], s.init["set_variables"] = "git-server", ansible.Args{"GIT_SERVER_EXISTING_PVC": "repositories"}
	documented := regexp.MustCompile(`/srv/packages/.*`).ReplaceAllLiteralString(tools.Examples(t, "reference/git-server.md", 1)[0], s.init["init_package"].(string))
	ansible.Tasks(t, documented, ansible.On(s), ansible.Vars(ansible.Args{"vault_git_password": password})).OK(t)
	assert.Assert(t, credsLogsIn(t, s.Cluster, "127.0.0.1:3000/api/v1/user", "zarf-git-user", password))
	assert.Assert(t, !strings.Contains(initClaims(t, s.Cluster), "data-zarf-gitea-0"))
	s.EnforceAsAKS(t, "zarf")
}

func (s sharedWithOthers) followsOlder(t *testing.T, older otherzarf.Older, upgrade string) {
	const changed, ok = ansible.Changed, ansible.OK
	older.Age(t, s.Cluster)
	claims, before := initClaims(t, s.Cluster), s.State(t)
	initKeepsWorkloads(t, s.Cluster, func() { s.play(t, convergeTasks, ok, ok) })

	rotated := s.play(t, `
- airgap.zarf.zarf_update_creds: {service: registry, rotate: true}
- airgap.zarf.zarf_update_creds: {service: agent, rotate: true}
- airgap.zarf.zarf_update_creds: {service: git, rotate: true, git_push_password: !unsafe '`+strings.ReplaceAll(awkwardPassword, "'", "''")+`'}
- airgap.zarf.zarf_update_creds: {service: git}`+convergeTasks, changed, changed, changed, ok, ok, ok)
	assert.Assert(t, cmp.Contains(rotated.Tasks[2].Text("warnings"), "you must set a plain one"))
	assert.Assert(t, s.State(t).Registry.PullPassword != before.Registry.PullPassword)
	assert.Equal(t, credsInGitPod(t, s.Cluster), awkwardPassword)
	assert.Assert(t, credsLogsIn(t, s.Cluster, "127.0.0.1:3000/api/v1/user", "zarf-git-user", awkwardPassword))

	s.init["init_package"], s.app["set_variables"] = upgrade, ansible.Args{"MESSAGE": older.String()}
	refused := ansible.Direct(t, "zarf_init", s.init, ansible.On(s), ansible.Diff()).Is(t, ansible.Failed, "a plain git_push_password")
	assert.Assert(t, !strings.Contains(refused.Output, "pa$$"), refused.Output)
	credsUpdate(t, s, "git", ansible.Args{"rotate": true}).Is(t, changed)

	// The updates have rewritten the state.
	older.Age(t, s.Cluster)
	agent := s.ReadyPods(t, "zarf", "app=agent-hook")[0].Spec.Containers[0].Image
	s.play(t, convergeTasks, changed, changed)
	assert.Assert(t, s.ReadyPods(t, "zarf", "app=agent-hook")[0].Spec.Containers[0].Image != agent)
	assert.Equal(t, s.ConfigMap(t, sharedApp, sharedApp)["message"], older.String())
	assert.Equal(t, initClaims(t, s.Cluster), claims)
	initAppPulls(t, s.Cluster, sharedApp)
	initUntouched(t, s.Cluster, func(on ansible.Option) { ansible.Direct(t, "zarf_init", s.init, on).Is(t, ok) })
}

func (s sharedWithOthers) followsNewer(t *testing.T) {
	const changed, ok = ansible.Changed, ansible.OK
	initRecord, appRecord, state := otherzarf.RecordOf(s.Cluster, "init"), otherzarf.RecordOf(s.Cluster, sharedApp), otherzarf.StateOf(s.Cluster)
	initRecord.AsZarf1(t)
	appRecord.AsZarf1(t)
	newer, initBefore := state.Read(t), initRecord.Read(t)
	newer["agentInfo"] = map[string]any{"tls": newer["agentTLS"], "mutationPolicy": "all"}
	for _, dropped := range []string{"artifactServer", "distro", "storageClass"} {
		delete(newer, dropped)
	}
	state.Write(t, newer, "")

	s.app["package"] = fixture.App(t, sharedApp, fixture.Version("2.0.0"), fixture.Rebuild("2"))
	run := s.play(t, `
- airgap.zarf.zarf_package_deploy: "{{ app }}"
- airgap.zarf.zarf_update_creds: {service: registry, registry_pull_password: set-beside-a-newer-zarf}
- airgap.zarf.zarf_package_deploy: "{{ app }}"
`, changed, changed, ok)
	assert.Assert(t, !strings.Contains(run.Output, otherzarf.ConfigSecret))
	initAppPulls(t, s.Cluster, sharedApp)
	assert.Equal(t, s.State(t).Registry.PullPassword, "set-beside-a-newer-zarf")
	assert.DeepEqual(t, state.Read(t)["agentInfo"], newer["agentInfo"])
	assert.DeepEqual(t, initRecord.Read(t), initBefore)
	assert.DeepEqual(t, appRecord.NewerFields(t), []string{"events"})

	appRecord.AsZarf1(t)
	s.play(t, strings.Repeat(fmt.Sprintf("- airgap.zarf.zarf_package_remove: {package: %s}\n", sharedApp), 2), changed, ok)
	assert.Assert(t, cmp.Len(s.Revisions(t, sharedApp), 0))
	assert.Equal(t, s.Kubectl(t, "get", "deployments", "--namespace="+sharedApp, "--output=name").OK(t), "")
}
