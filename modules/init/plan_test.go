package zarfinit

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
	"gotest.tools/v3/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/zarf-ansible/zarf-ansible/shared/converge"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/kube"
	"github.com/zarf-ansible/zarf-ansible/shared/converge/source"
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
			wanted, err := planSettings(initialised(), &c.given, nil, strings.Fields(c.selected))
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

func situationOf(names ...string) *converge.Situation {
	s := &converge.Situation{}
	for _, name := range names {
		s.Components = append(s.Components, &converge.Component{ZarfComponent: v1alpha1.ZarfComponent{Name: name, Images: []string{name}}})
	}
	return s
}

func TestThePermanentRegistrySupersedesTheSeed(t *testing.T) {
	unchanged := &settings{next: initialised()}
	for _, permanent := range []bool{false, true} {
		s := situationOf(injector, seed)
		assert.NilError(t, planPhases(s, unchanged, registryFacts{exists: true, permanent: permanent}))
		assert.Equal(t, s.Find(seed).Exempt, permanent)
	}

	for _, serving := range []bool{false, true} {
		s := situationOf(injector, seed, registry)
		assert.NilError(t, planPhases(s, unchanged, registryFacts{exists: true, permanent: true, serving: serving}))
		assert.Equal(t, len(s.Find(registry).Needs) == 0, serving, "only a registry that cannot take its own image needs a new seed")
	}

	rewired := &settings{next: initialised(), rewired: true, changes: []string{"registry_mode"}}
	err := planPhases(situationOf(registry), rewired, registryFacts{exists: true, permanent: true})
	assert.ErrorContains(t, err, "changing registry_mode takes a new seed and registry")
}

func TestASeedMayNotTakeTheRegistrysVolume(t *testing.T) {
	claiming := &kube.Release{Objects: []*unstructured.Unstructured{{Object: map[string]any{"kind": "PersistentVolumeClaim"}}}}
	s := &converge.Situation{State: initialised(), Next: initialised()}
	vet := func(deployed, seeded *kube.Release) error {
		r := &rules{release: deployed, facts: registryFacts{exists: true, permanent: true}, pkg: &source.Package{}}
		return r.Vet(t.Context(), s, []string{injector, seed, registry}, map[string][]*kube.Release{seed: {seeded}})
	}
	assert.ErrorContains(t, vet(claiming, &kube.Release{}), "would delete the registry's claim")
	assert.NilError(t, vet(claiming, claiming))
	assert.NilError(t, vet(&kube.Release{}, &kube.Release{}))
}

func TestAKeyGivenAsContentIsRefusedUnquoted(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----"
	for _, given := range []string{key, base64.StdEncoding.EncodeToString([]byte(key))} {
		err := params.Decode(map[string]any{"agent_tls_ca": "a", "agent_tls_cert": "b", "agent_tls_key": given}, &parameters{})
		assert.ErrorContains(t, err, "take paths")
		assert.Assert(t, !strings.Contains(err.Error(), given))
	}
}
