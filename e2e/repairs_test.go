package e2e

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"
	"gotest.tools/v3/assert/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zarf-ansible/zarf-ansible/e2e/internal/ansible"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/cluster"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/fixture"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/otherzarf"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/suite"
	"github.com/zarf-ansible/zarf-ansible/e2e/internal/tools"
)

const (
	mendedApp          = "mended-app"
	registryDeployment = "deployment/zarf-docker-registry"
)

// brokenSite is a cluster with zarf's standard init package and an app, which a test breaks and zarf_init repairs.
type brokenSite struct {
	*cluster.Cluster
	init, app ansible.Args
}

func (s brokenSite) inZarf(t *testing.T, args ...string) string {
	t.Helper()
	return s.Kubectl(t, append(args, "--namespace=zarf")...).OK(t)
}

func (s brokenSite) registryPods(t *testing.T) string {
	t.Helper()
	return s.inZarf(t, "get", "pods", "--selector=app=docker-registry", "--output=name")
}

func (s brokenSite) registryImage(t *testing.T) string {
	t.Helper()
	return s.inZarf(t, "get", registryDeployment, "--output=jsonpath={..image}")
}

// isRepaired plays the init in check mode, for real and again, and then the app. It returns the real run.
func (s brokenSite) isRepaired(t *testing.T, deploys, reason string) ansible.Task {
	t.Helper()
	auditor := s.NewUser(t)
	run := ansible.Tasks(t, `
- {name: check, airgap.zarf.zarf_init: "{{ init | combine(audited) }}", check_mode: true, diff: true}
- {name: repair, airgap.zarf.zarf_init: "{{ init }}"}
- {name: again, airgap.zarf.zarf_init: "{{ init | combine(audited) }}"}
- {name: app, airgap.zarf.zarf_package_deploy: "{{ app | combine(audited) }}"}
`, ansible.On(s), ansible.Vars(ansible.Args{
		"init": s.init, "app": s.app, "audited": ansible.Args{"kubeconfig": auditor.Kubeconfig()},
	})).OK(t)
	predicted, repair := run.Task(t, "check").Is(t, ansible.Changed), run.Task(t, "repair").Is(t, ansible.Changed)
	t.Log(repair.Text("msg"))
	assert.Check(t, cmp.Contains(predicted.Text("zarf.reasons"), reason))
	assert.Check(t, !strings.Contains(run.Output, "would not help") && !strings.Contains(run.Output, "PRIVATE KEY"), run.Output)
	assert.Check(t, cmp.Equal(repair.Text("zarf.steps"), predicted.Text("zarf.steps")))
	assert.Check(t, cmp.Equal(strings.Join(repair.Strings("zarf.componentsRan"), ","), deploys))
	run.Task(t, "again").Is(t, ansible.OK)
	run.Task(t, "app").Is(t, ansible.OK)
	assert.Check(t, cmp.Len(auditor.Writes(t), 0))
	s.hasNoInjector(t)
	initAppPulls(t, s.Cluster, mendedApp)
	return repair
}

func (s brokenSite) hasNoInjector(t *testing.T) {
	t.Helper()
	left := s.inZarf(t, "get", "pods,services,configmaps", "--output=name")
	for _, name := range []string{"injector", "rescue"} {
		assert.Check(t, !strings.Contains(left, name), left)
	}
}

// agentIsRepaired also requires that the registry is left alone.
func (s brokenSite) agentIsRepaired(t *testing.T, reason string) {
	t.Helper()
	pods, revision := s.registryPods(t), s.Revisions(t, "zarf")["zarf/zarf-docker-registry"]
	s.isRepaired(t, "zarf-agent", reason)
	assert.Check(t, cmp.Equal(s.registryPods(t), pods))
	assert.Check(t, revision > 0 && s.Revisions(t, "zarf")["zarf/zarf-docker-registry"] == revision)
}

func (s brokenSite) stopRegistry(t *testing.T) {
	t.Helper()
	s.inZarf(t, "scale", registryDeployment, "--replicas=0")
	s.inZarf(t, "wait", "--for=delete", "pods", "--selector=app=docker-registry")
}

// loseRegistrysImage leaves the node as a new one would be.
func (s brokenSite) loseRegistrysImage(t *testing.T) {
	t.Helper()
	s.stopRegistry(t)
	s.OnNode(t, `digest=$(ctr images list | awk '/library\/registry/ {print $3; exit}'); ctr images remove --sync $(ctr images list | awk "/$digest/ {print \$1}")`)
}

func (s brokenSite) registryCannotPull(t *testing.T) {
	t.Helper()
	s.loseRegistrysImage(t)
	s.inZarf(t, "scale", registryDeployment, "--replicas=1")
	suite.Eventually(t, "a pod that cannot pull", func() error {
		if state := s.inZarf(t, "get", "pods", "--selector=app=docker-registry"); !strings.Contains(state, "ImagePull") {
			return fmt.Errorf("it is %s", state)
		}
		return nil
	})
}

// watchAdmission asks the agent about a pod until the function that it returns is called, which returns the refusals.
func (s brokenSite) watchAdmission(t *testing.T) func() []string {
	ctx, stop := context.WithCancel(t.Context())
	found := make(chan []string, 1)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "probe"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: fixture.BaseImage}}},
	}
	go func() {
		var refusals []string
		for ; ctx.Err() == nil; time.Sleep(500 * time.Millisecond) {
			_, err := s.Client.CoreV1().Pods(mendedApp).Create(ctx, pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			if err != nil && strings.Contains(err.Error(), "x509") {
				refusals = append(refusals, err.Error())
			}
		}
		found <- refusals
	}()
	return func() []string {
		stop()
		return <-found
	}
}

func TestInitRepairsWhatItFinds(t *testing.T) {
	t.Parallel()
	c := cluster.Fresh(t)
	c.Init(t)
	s := brokenSite{
		Cluster: c,
		init:    ansible.Args{"init_package": fixture.FullInit(t), "components": "git-server", "timeout": "3m"},
		app:     ansible.Args{"package": fixture.App(t, mendedApp)},
	}
	ansible.Direct(t, deployModule, s.app, ansible.On(s)).Is(t, ansible.Changed)
	claims, image := initClaims(t, c), s.registryImage(t)

	t.Run("the registry is scaled to zero", func(t *testing.T) {
		revisions := s.Revisions(t, "zarf")
		s.stopRegistry(t)
		s.isRepaired(t, "", "zarf's registry is scaled to zero")
		assert.DeepEqual(t, s.Revisions(t, "zarf"), revisions)
	})
	t.Run("the registry cannot pull itself", func(t *testing.T) {
		revisions := s.Revisions(t, "zarf")
		s.registryCannotPull(t)
		s.isRepaired(t, "", "cannot pull its own image")
		assert.DeepEqual(t, s.Revisions(t, "zarf"), revisions)
	})
	t.Run("the registry names an injector", func(t *testing.T) {
		s.stopRegistry(t)
		s.inZarf(t, "set", "image", registryDeployment, "*="+strings.Replace(image, ":31999/", ":30001/", 1))
		s.isRepaired(t, "", "an injector that has finished")
		assert.Equal(t, s.registryImage(t), image)
	})
	t.Run("a rescue is killed", func(t *testing.T) {
		s.loseRegistrysImage(t)
		killed := tools.Start(t, ansible.DirectCommand(t, "zarf_init", s.init, ansible.On(s)))
		suite.Eventually(t, "the rescue pod", func() error {
			_, err := s.Client.CoreV1().Pods("zarf").Get(t.Context(), "zarf-registry-rescue", metav1.GetOptions{})
			return err
		})
		killHolder(t, c, killed, "init")
		assert.Equal(t, s.registryImage(t), image)
		ansible.Module(t, "zarf_init", s.init, ansible.On(s)).Is(t, ansible.Changed, "a run that was killed")
		s.hasNoInjector(t)
		initAppPulls(t, c, mendedApp)
	})
	t.Run("an init fails after its seed", func(t *testing.T) {
		s.stopRegistry(t)
		nowhere := ansible.Args{"zarf-registry": ansible.Args{"docker-registry": ansible.Args{"nodeSelector": ansible.Args{"no": "where"}}}}
		failing := initWith(s.init, ansible.Args{"chart_overrides": nowhere, "timeout": "45s"})
		ansible.Module(t, "zarf_init", failing, ansible.On(s)).Is(t, ansible.Failed, `component "zarf-registry"`)
		assert.Equal(t, s.registryImage(t), image)
		s.hasNoInjector(t)
		initAppPulls(t, c, mendedApp)
		ansible.Module(t, "zarf_init", s.init, ansible.On(s)).Is(t, ansible.Changed)
	})
	t.Run("the registry's Service is edited", func(t *testing.T) {
		s.inZarf(t, "patch", "service/zarf-docker-registry", `--patch={"spec": {"selector": {"app": "other"}}}`)
		s.isRepaired(t, "zarf-registry", "does not select the registry's pods")
	})

	t.Run("the agent's Secret and pods are deleted", func(t *testing.T) {
		s.inZarf(t, "delete", "secret/agent-hook-tls")
		s.inZarf(t, "delete", "pods", "--selector=app=agent-hook")
		s.agentIsRepaired(t, "Secret zarf/agent-hook-tls is missing")
	})
	t.Run("the agent's webhook and Deployment are deleted", func(t *testing.T) {
		s.inZarf(t, "delete", "mutatingwebhookconfiguration/zarf", "deployment/agent-hook")
		s.agentIsRepaired(t, "MutatingWebhookConfiguration zarf is missing")
	})
	t.Run("the agent is at zero and lacks its pull Secret", func(t *testing.T) {
		s.inZarf(t, "scale", "deployment/agent-hook", "--replicas=0")
		s.inZarf(t, "delete", "secret/private-registry")
		s.agentIsRepaired(t, "/spec/replicas")
	})
	t.Run("the agent's certificate does not match the webhook", func(t *testing.T) {
		certificate, key := fixture.AgentCertificate(t, time.Now().AddDate(0, 6, 0))
		s.inZarf(t, "patch", "secret/agent-hook-tls", "--patch", fmt.Sprintf(`{"stringData": {"tls.crt": %q, "tls.key": %q}}`, certificate, key))
		s.inZarf(t, "patch", "mutatingwebhookconfiguration/zarf", "--type=json",
			"--patch", `[{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "bm8gYXV0aG9yaXR5"}]`)
		s.inZarf(t, "delete", "pods", "--selector=app=agent-hook")
		s.ReadyPods(t, "zarf", "app=agent-hook")
		s.agentIsRepaired(t, "caBundle")
	})
	t.Run("only the agent's pods have another certificate", func(t *testing.T) {
		right := c.Secret(t, "zarf", "agent-hook-tls")
		store := func(certificate, key []byte) {
			patch := fmt.Sprintf(`{"stringData": {"tls.crt": %q, "tls.key": %q}}`, certificate, key)
			s.inZarf(t, "patch", "secret/agent-hook-tls", "--patch", patch)
		}
		store(fixture.AgentCertificate(t, time.Now().AddDate(0, 6, 0)))
		s.inZarf(t, "delete", "pods", "--selector=app=agent-hook")
		s.inZarf(t, "rollout", "status", "deployment/agent-hook")
		store(right["tls.crt"], right["tls.key"])
		s.isRepaired(t, "", "serve a certificate that its webhook does not trust")
	})
	t.Run("the agent's certificate has expired", func(t *testing.T) {
		otherzarf.SetAgentCertificate(t, c, time.Now().AddDate(0, 0, -1), true)
		initUntouched(t, c, func(on ansible.Option) {
			ansible.Module(t, "zarf_init", s.init, on).Is(t, ansible.Failed, "expired on", "give a new one in agent_tls_ca")
		})
		otherzarf.SetAgentCertificate(t, c, time.Now().AddDate(0, 0, -1), false)
		refusals := s.watchAdmission(t)
		s.agentIsRepaired(t, "the agent's certificate expired on")
		assert.Check(t, cmp.Len(refusals(), 0))
		ansible.Direct(t, "zarf_update_creds", ansible.Args{"service": "agent", "renew_before": "300d"}, ansible.On(s)).Is(t, ansible.OK)
	})

	t.Run("the registry's disk is full", s.outlastsAFullDisk)
	t.Run("an upgrade needs no seed either", func(t *testing.T) {
		s.init = initWith(s.init, ansible.Args{"init_package": fixture.FullInit(t, fixture.Newer())})
		s.isRepaired(t, "zarf-registry,zarf-agent,git-server", "the package changed")
	})
	assert.Equal(t, initClaims(t, c), claims)
}

func (s brokenSite) outlastsAFullDisk(t *testing.T) {
	volume := s.inZarf(t, "get", "persistentvolumeclaim/zarf-docker-registry", "--output=jsonpath={.spec.volumeName}")
	folder := s.inZarf(t, "get", "persistentvolume/"+volume, "--output=jsonpath={.spec.hostPath.path}")
	s.stopRegistry(t)
	s.OnNode(t, strings.ReplaceAll("mv DIR DIR.old; mkdir DIR; mount -t tmpfs -o size=600m,mode=777 small DIR; cp -a DIR.old/. DIR", "DIR", folder))
	ansible.Direct(t, "zarf_init", s.init, ansible.On(s)).Is(t, ansible.Changed)
	leave := func(kibibytes int) string {
		return fmt.Sprintf("rm -f %[1]s/filler; fallocate -l $(($(df --output=avail %[1]s | tail -n 1) - %[2]d))K %[1]s/filler", folder, kibibytes)
	}
	free := func() string { return s.OnNode(t, "df --output=avail "+folder) }
	pruned := prunedCluster{s.Cluster}
	for _, version := range []string{"1", "2"} {
		ansible.Direct(t, deployModule, pruned.shop(t, version), ansible.On(s)).Is(t, ansible.Changed)
	}

	// The new version has only a few hundred bytes that the registry lacks, and a new repository needs all of its own.
	s.OnNode(t, leave(200))
	ansible.Direct(t, deployModule, pruned.shop(t, "3"), ansible.On(s)).Is(t, ansible.Changed)
	large := ansible.Args{"package": fixture.App(t, "too-large")}
	s.OnNode(t, leave(0))
	newer := initWith(s.init, ansible.Args{"init_package": fixture.FullInit(t, fixture.Newer())})
	initUntouched(t, s.Cluster, func(on ansible.Option) {
		run := ansible.Tasks(t, `
- {airgap.zarf.zarf_package_deploy: "{{ large }}", ignore_errors: true, check_mode: true}
- {airgap.zarf.zarf_package_mirror_resources: "{{ large }}", ignore_errors: true, check_mode: true}
- {airgap.zarf.zarf_init: "{{ newer }}", ignore_errors: true}
`, on, ansible.Vars(ansible.Args{"large": large, "newer": newer}))
		assert.Assert(t, cmp.Len(run.Tasks, 3))
		for _, task := range run.Tasks {
			task.Is(t, ansible.Failed, "the registry's disk is full", "has 0 B free", "zarf_registry_prune")
		}
	})

	// An init that has no image to push needs no room.
	s.inZarf(t, "delete", "mutatingwebhookconfiguration/zarf")
	s.agentIsRepaired(t, "is missing")

	s.OnNode(t, "rm "+folder+"/filler")
	script := t.TempDir() + "/fill.sh"
	assert.NilError(t, os.WriteFile(script, []byte(leave(300)), 0o600))
	late := fixture.FromFiles(t, fixture.Files{"zarf.yaml": `{kind: ZarfPackageConfig, metadata: {name: late}, variables: [{name: FILL}],
  components: [{name: late, required: true, images: ["registry.test/late:1"], actions: {onDeploy: {before: [{cmd: "$ZARF_VAR_FILL"}]}}}]}`})
	fill := ansible.Args{"FILL": strings.Join(s.NodeCommand(t, "sh", script), " ")}
	ansible.Module(t, deployModule, ansible.Args{"package": late, "set_variables": fill}, ansible.On(s)).
		Is(t, ansible.Failed, "the registry's disk is full", "zarf_registry_prune")
	assert.Check(t, cmp.Equal(s.OnNode(t, "find "+folder+" -path '*/_uploads/*' -name data -size +0"), ""))

	s.OnNode(t, leave(0))
	full := free()
	ansible.Module(t, "zarf_registry_prune", ansible.Args{"keep_versions": 1}, ansible.On(s)).Is(t, ansible.Changed)
	assert.Check(t, free() != full)
	pruned.pulls(t, "3")
	s.OnNode(t, "rm "+folder+"/filler")
}
