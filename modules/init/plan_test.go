package zarfinit

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/internal/engine/cluster/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/params"
)

func initialised() *state.State {
	return &state.State{
		StorageClass: "fast", AgentMutationPolicy: state.MutationPolicyLabeled,
		RegistryInfo: state.RegistryInfo{
			Address: "127.0.0.1:31999", Port: 31999, RegistryMode: state.RegistryModeNodePort, PushUsername: "ops", PushPassword: "stored",
		},
	}
}

func TestPlanSettings(t *testing.T) {
	for name, c := range map[string]struct {
		given            parameters
		selected, unused string
		changes, refusal string
	}{
		"nothing given":       {},
		"the same again":      {given: parameters{StorageClass: "fast", RegistryPushPassword: "stored", RegistryMode: "nodeport", RegistryPort: 31999}},
		"a storage class":     {given: parameters{StorageClass: "slow"}, changes: "storage_class"},
		"another mode":        {given: parameters{RegistryMode: "proxy"}, changes: "registry_mode"},
		"git in a late phase": {given: parameters{GitPushPassword: "new"}, selected: gitServer, changes: "the git server"},
		"git before its time": {given: parameters{GitPushPassword: "new"}, unused: gitServer},
		"a new password":      {given: parameters{RegistryPushPassword: "new"}, refusal: "change it with zarf_update_creds and service: registry"},
		"an external one":     {given: parameters{RegistryMode: "external"}, refusal: "cannot move between"},
		"the injector's port": {given: parameters{RegistryMode: "proxy", RegistryPort: 5001}, refusal: "both need port 5001"},
		"half a git login":    {given: parameters{GitURL: "https://git.test"}, refusal: "git_url needs git_push_username"},
	} {
		t.Run(name, func(t *testing.T) {
			wanted, err := planSettings(initialised(), gitFacts{}, &c.given, nil, strings.Fields(c.selected), time.Now())
			if c.refusal != "" {
				assert.ErrorContains(t, err, c.refusal)
				return
			}
			assert.NilError(t, err)
			assert.Equal(t, strings.Join(wanted.changes, ","), c.changes)
			assert.Equal(t, strings.Join(wanted.unused, ","), c.unused)
			assert.Equal(t, wanted.next.AgentMutationPolicy, state.MutationPolicyLabeled)
			assert.Equal(t, wanted.next.RegistryInfo.PushPassword, "stored")
		})
	}
}

func selection(names ...string) []v1alpha1.ZarfComponent {
	var components []v1alpha1.ZarfComponent
	for _, name := range names {
		components = append(components, v1alpha1.ZarfComponent{Name: name, Images: []string{name}})
	}
	return components
}

func TestPlanPhases(t *testing.T) {
	external := initialised()
	external.RegistryInfo = state.RegistryInfo{Address: "registry.test", RegistryMode: state.RegistryModeExternal}
	all, permanent := []string{injector, seed, registry, agent}, registryFacts{permanent: true, Workload: running(1, ready)}
	rewired := settings{rewired: true, changes: []string{"registry_mode"}}
	for name, c := range map[string]struct {
		selected []string
		wanted   settings
		facts    registryFacts
		want     string
	}{
		"a first init":                  {selected: all, want: "the registry needs the seed"},
		"the registry replaced it":      {selected: all, facts: permanent, want: "the seed is superseded"},
		"a registry that is down":       {selected: all, facts: registryFacts{permanent: true}, want: "the seed is superseded; the registry needs the seed"},
		"a half-changed mode":           {selected: all, facts: registryFacts{Workload: running(1, ready), miswired: true}, want: "the registry needs the seed"},
		"an external registry":          {selected: all, wanted: settings{next: external}, want: "zarf skips both"},
		"aging certificates":            {selected: []string{registry}, facts: registryFacts{certificatesAging: true}, want: "zarf-registry deploys"},
		"a setting goes with the last":  {selected: all, wanted: settings{changes: []string{"storage_class"}}, facts: permanent, want: "the seed is superseded; zarf-agent deploys"},
		"a new mode with the registry":  {selected: all, wanted: rewired, facts: permanent, want: "the seed is superseded; the registry needs the seed; zarf-registry deploys"},
		"a new mode without the seed":   {selected: []string{registry}, wanted: rewired, facts: permanent, want: "changing registry_mode takes a new seed and registry"},
		"a setting in a finished phase": {selected: all[:2], wanted: settings{changes: []string{"storage_class"}}, facts: permanent, want: "will not run again"},
		"the injector alone":            {selected: all[:1], want: "zarf-injector does nothing without zarf-seed-registry in the same task"},
	} {
		t.Run(name, func(t *testing.T) {
			c.wanted.next = cmp.Or(c.wanted.next, initialised())
			rules := planPhases(selection(c.selected...), &c.wanted, c.facts, gitFacts{})
			if rules.Refusal != nil {
				assert.ErrorContains(t, rules.Refusal, c.want)
				return
			}
			said := rules.Warnings
			if rules.Components[seed].OnlyWhenNeeded {
				said = append(said, "the seed is superseded")
			}
			if rules.Components[seed].SkippedByZarf && rules.Components[registry].SkippedByZarf {
				said = append(said, "zarf skips both")
			}
			if slices.Contains(rules.Components[registry].Needs, seed) {
				said = append(said, "the registry needs the seed")
			}
			for _, component := range c.selected {
				if len(rules.Components[component].Causes) > 0 {
					said = append(said, component+" deploys")
				}
			}
			assert.Equal(t, strings.Join(said, "; "), c.want)
		})
	}
}

func TestReview(t *testing.T) {
	claiming := &kube.Release{Objects: []*unstructured.Unstructured{{Object: map[string]any{"kind": "PersistentVolumeClaim"}}}}
	all := []string{injector, seed, registry}
	for name, c := range map[string]struct {
		deploy          []string
		running, seeded *kube.Release
		checkMode       bool
		refusal         string
	}{
		"a seed that would take the volume": {deploy: all, running: claiming, seeded: &kube.Release{}, refusal: "would delete the registry's claim"},
		"a seed that keeps it":              {deploy: all, running: claiming, seeded: claiming},
		"no volume to take":                 {deploy: all, running: &kube.Release{}, seeded: &kube.Release{}},
		"a seed without its injector":       {deploy: all[1:], refusal: "needs zarf-injector in the same task"},
		"a seed over the registry":          {deploy: all[:2], running: claiming, refusal: "would replace the permanent registry"},
		"a registry with no seed":           {deploy: all[2:], refusal: "has nowhere to push its image"},
		"an earlier task may seed it":       {deploy: all[2:], checkMode: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := review{
				registry: registryFacts{release: c.running, permanent: c.running != nil}, checkMode: c.checkMode,
				step: preparation{stored: initialised(), next: initialised()},
			}
			_, err := r.Review(c.deploy, map[string][]*kube.Release{seed: {c.seeded}})
			if c.refusal == "" {
				assert.NilError(t, err)
			} else {
				assert.ErrorContains(t, err, c.refusal)
			}
		})
	}
}

func TestAKeyGivenAsContentIsRefusedUnquoted(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----"
	for _, given := range []string{key, base64.StdEncoding.EncodeToString([]byte(key))} {
		err := params.Decode(map[string]any{"agent_tls_ca": "a", "agent_tls_cert": "b", "agent_tls_key": given}, &parameters{})
		assert.ErrorContains(t, err, "take paths")
		assert.Assert(t, !strings.Contains(err.Error(), given))
	}
}
