package placeholders

import (
	"fmt"
	"slices"

	"github.com/zarf-dev/zarf/src/api/v1alpha1"
	"github.com/zarf-dev/zarf/src/pkg/state"
)

// StatePrefix starts the name of each input that comes from zarf's state.
const StatePrefix = "state "

// statePart is a part of zarf's state that a component can read. Only those that it does read count as its inputs:
// otherwise each later phase of an init, and each new password, would undo every package's convergence.
type statePart struct {
	name string
	// builtins are the names, less ZARF_, under which templates and actions get it.
	builtins []string
	// access is what a Go template needs to read it through .State, if anything.
	access v1alpha1.StateAccessKey
	value  func(*state.State) []any
}

var stateParts = []statePart{
	{"registry address", []string{"REGISTRY", "NODEPORT", "REGISTRY_PORT"}, "",
		func(s *state.State) []any { return []any{s.RegistryInfo.Address, s.RegistryInfo.Port} }},
	{"registry mode", []string{"REGISTRY_PROXY", "REGISTRY_MTLS_ENABLED"}, "",
		func(s *state.State) []any {
			return []any{s.RegistryInfo.RegistryMode == state.RegistryModeProxy, s.RegistryInfo.ShouldUseMTLS()}
		}},
	{"registry users", []string{"HTPASSWD"}, "",
		func(s *state.State) []any { return []any{s.RegistryInfo.PushUsername, s.RegistryInfo.PullUsername} }},
	{"registry push password", []string{"HTPASSWD", "REGISTRY_AUTH_PUSH"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.PushPassword} }},
	{"registry pull password", []string{"HTPASSWD", "REGISTRY_AUTH_PULL"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.PullPassword} }},
	{"registry secret", []string{"REGISTRY_SECRET"}, v1alpha1.StateAccessRegistryCredentials,
		func(s *state.State) []any { return []any{s.RegistryInfo.Secret} }},
	{"injector",
		[]string{
			"SEED_REGISTRY", "INJECTOR_IMAGE", "INJECTOR_HOSTPORT", "INJECTOR_PAYLOAD_CONFIGMAPS", "INJECTOR_SHASUM",
		}, "",
		func(s *state.State) []any {
			return []any{
				s.InjectorInfo.Image, s.InjectorInfo.Port,
				s.InjectorInfo.PayLoadConfigMapAmount, s.InjectorInfo.PayLoadShaSum,
			}
		}},
	{"git address", nil, "",
		func(s *state.State) []any { return []any{s.GitServer.Address} }},
	{"git users", []string{"GIT_PUSH", "GIT_PULL"}, "",
		func(s *state.State) []any { return []any{s.GitServer.PushUsername, s.GitServer.PullUsername} }},
	{"git push password", []string{"GIT_AUTH_PUSH"}, v1alpha1.StateAccessGitCredentials,
		func(s *state.State) []any { return []any{s.GitServer.PushPassword} }},
	{"git pull password", []string{"GIT_AUTH_PULL"}, v1alpha1.StateAccessGitCredentials,
		func(s *state.State) []any { return []any{s.GitServer.PullPassword} }},
	{"storage class", []string{"STORAGE_CLASS"}, "",
		func(s *state.State) []any { return []any{s.StorageClass} }},
	{"IP family", []string{"IPV6_ONLY"}, "",
		func(s *state.State) []any { return []any{s.IPFamily == state.IPFamilyIPv6} }},
	{"agent certificate", []string{"AGENT_CRT", "AGENT_KEY", "AGENT_CA"}, v1alpha1.StateAccessAgentCerts,
		func(s *state.State) []any { return []any{s.AgentTLS.CA, s.AgentTLS.Cert} }},
	{"agent mutation policy", []string{"AGENT_MUTATION_POLICY"}, "",
		func(s *state.State) []any { return []any{s.AgentMutationPolicy} }},
	{"agent presence", nil, "",
		func(s *state.State) []any { return []any{s.AgentIsConfigured()} }},
}

// StateInputs gives the value of every part. A cluster with no state counts as an empty one, as in a connected deploy.
func StateInputs(zarfState *state.State) map[string]string {
	if zarfState == nil {
		zarfState = &state.State{}
	}
	values := map[string]string{}
	for _, part := range stateParts {
		values[StatePrefix+part.name] = fmt.Sprintf("%#v", part.value(zarfState))
	}
	return values
}

// StateInputs names the inputs from zarf's state that a component has, given what its text reads.
func (s *Set) StateInputs(component v1alpha1.ZarfComponent, connected bool) []string {
	implied := map[string]bool{
		"registry address": !connected && len(component.GetImages()) > 0,
		"git address":      !connected && len(component.Repos) > 0,
		// Only then does zarf label the objects for the agent to ignore.
		"agent presence": connected && len(component.Charts)+len(component.Manifests) > 0,
	}
	var names []string
	for _, part := range stateParts {
		templated := s.Field("State") && part.name != "agent presence" &&
			(part.access == "" || slices.Contains(component.StateAccess, part.access))
		if templated || implied[part.name] || slices.ContainsFunc(part.builtins, s.builtin) {
			names = append(names, StatePrefix+part.name)
		}
	}
	return names
}

// OnlyInitWrites reports whether an input from zarf's state is one that no update of credentials touches.
func OnlyInitWrites(input string) bool {
	return slices.Contains([]string{
		"injector", "storage class", "IP family", "agent mutation policy", "agent presence",
	}, input[len(StatePrefix):])
}
